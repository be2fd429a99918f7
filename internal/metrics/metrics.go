// Package metrics shows a competition to Prometheus. No label holds a user's text or a challenge's name.
package metrics

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

var stageNames = map[report.Stage]string{
	report.Installing: "install", report.Compiling: "compile", report.Baselining: "baseline", report.Waiting: "device_wait",
	report.Running: "run", report.Checking: "check", report.Replaying: "replay",
}

// Metrics implements contest.Observer.
type Metrics struct {
	registry           *prometheus.Registry
	received           prometheus.Counter
	verdicts, failures *prometheus.CounterVec
	wait, total        prometheus.Histogram
	stages             *prometheus.HistogramVec
}

// New returns metrics that are all 0.
func New(release string) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	counter := func(name, help string) prometheus.CounterOpts { return prometheus.CounterOpts{Name: name, Help: help} }
	times := func(name, help string) prometheus.HistogramOpts {
		// From 5 ms to 90 minutes.
		return prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.005, 2, 21)}
	}
	m := &Metrics{
		registry: registry,
		received: add.NewCounter(counter("warpcup_submissions_total", "Submissions that this server has stored.")),
		verdicts: add.NewCounterVec(counter("warpcup_verdicts_total", "First verdicts that this server has recorded."), []string{"verdict"}),
		failures: add.NewCounterVec(counter("warpcup_failures_total", "Tries that ended in a failure of ours."), []string{"kind"}),
		wait:     add.NewHistogram(times("warpcup_queue_wait_seconds", "Time from a submission until a worker is given it.")),
		total:    add.NewHistogram(times("warpcup_verdict_seconds", "Time from a submission until its verdict is recorded.")),
		stages:   add.NewHistogramVec(times("warpcup_stage_seconds", "Time that a job spends in each stage on its worker."), []string{"stage"}),
	}
	build := prometheus.GaugeOpts{Name: "warpcup_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"release": release}}
	add.NewGauge(build).Set(1)
	// A rate needs the 0 before the first event.
	m.verdicts.WithLabelValues(string(report.Accepted))
	m.failures.WithLabelValues("error")
	m.failures.WithLabelValues("lost_worker")
	return m
}

// Received implements contest.Observer.
func (m *Metrics) Received() { m.received.Inc() }

// Started implements contest.Observer.
func (m *Metrics) Started(waited time.Duration) { m.wait.Observe(waited.Seconds()) }

// Judged implements contest.Observer.
func (m *Metrics) Judged(v report.Verdict, took time.Duration) {
	m.verdicts.WithLabelValues(string(v)).Inc()
	m.total.Observe(took.Seconds())
}

// Tried implements contest.Observer.
func (m *Metrics) Tried(o job.Outcome) {
	for stage, took := range o.Stages {
		if name := stageNames[stage]; name != "" {
			m.stages.WithLabelValues(name).Observe(took.Seconds())
		}
	}
	if o.Lost {
		m.failures.WithLabelValues("lost_worker").Inc()
	} else if o.Report == nil && o.Final == nil {
		m.failures.WithLabelValues("error").Inc()
	}
}

// Handler serves the metrics, with the state of a competition at each request. It is called once.
func (m *Metrics) Handler(c *contest.Contest) http.Handler {
	m.registry.MustRegister(state{c})
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

var (
	byDevice = []string{"device"}

	databaseUp = prometheus.NewDesc("warpcup_database_up", "Whether the database answers and takes writes.", nil, nil)
	leads      = prometheus.NewDesc("warpcup_leads", "Whether this server gives out the jobs.", nil, nil)
	depth      = prometheus.NewDesc("warpcup_queue_depth", "Submissions that wait for a verdict, or are being judged.", byDevice, nil)
	oldest     = prometheus.NewDesc("warpcup_queue_oldest_seconds", "How long the first of those has waited.", byDevice, nil)
	setAside   = prometheus.NewDesc("warpcup_set_aside", "Submissions that wait for an organiser.", byDevice, nil)
	judging    = prometheus.NewDesc("warpcup_jobs_in_hand", "Jobs that workers have.", byDevice, nil)
	workers    = prometheus.NewDesc("warpcup_workers", "Devices that have joined.", []string{"device", "state"}, nil)
)

// state is a prometheus.Collector.
type state struct{ *contest.Contest }

func (state) Describe(out chan<- *prometheus.Desc) {
	for _, d := range []*prometheus.Desc{databaseUp, leads, depth, oldest, setAside, judging, workers} {
		out <- d
	}
}

func (s state) Collect(out chan<- prometheus.Metric) {
	const patience = 5 * time.Second
	gauge := func(d *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(d, prometheus.GaugeValue, value, labels...)
	}
	truth := map[bool]float64{true: 1}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	service, err := s.Service(ctx, contest.Identity{})
	gauge(databaseUp, truth[err == nil && s.Check(ctx) == nil])
	gauge(leads, truth[s.Leads()])
	if len(service.Lines) == 0 && err == nil {
		service.Lines = []contest.Line{{}}
	}
	for _, l := range service.Lines {
		gauge(depth, float64(l.Waiting), l.Device.Name)
		gauge(oldest, l.LongestWait.Seconds(), l.Device.Name)
		gauge(setAside, float64(l.SetAside), l.Device.Name)
		gauge(judging, float64(l.Judging), l.Device.Name)
		counts := map[job.WorkerState]float64{}
		for _, w := range service.Workers {
			counts[w.State] += truth[w.Device == l.Device]
		}
		for _, state := range job.WorkerStates {
			gauge(workers, counts[state], l.Device.Name, string(state))
		}
	}
}
