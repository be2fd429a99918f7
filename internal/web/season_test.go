package web_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/contest/contesttest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
	"github.com/warpcup/warpcup/internal/stats"
	"github.com/warpcup/warpcup/internal/web"
)

// season is a competition with some of everything in it. Its times are made up.
type season struct {
	*site
	random *rand.Rand
	users  []contest.Identity
	chair  contest.Identity
	// The first user's submissions, and a finalist of the round "winter", which awaits its review.
	accepted, wrong, uncompiled, finalist job.ID
}

var ordinals = strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth")

// newSeason has the published round "autumn", the closed "winter", the open "spring" and the coming "summer", which hides softmax.
func newSeason(t *testing.T) *season {
	const day = 24 * time.Hour
	c := compete(t)
	c.Restart(on(contesttest.CPU))
	c.Clock.Advance(-30 * day)
	c.Score(c.Verified(contesttest.Identity(ordinals[1])), 312)
	c.Restart(on(contesttest.GPU))
	s := &season{site: serve(t, c, web.Config{}), random: rand.New(rand.NewPCG(1, 2))}
	s.chair = s.organiser()
	for _, name := range ordinals {
		s.users = append(s.users, s.verified(name))
	}
	s.StartHouse()
	for _, ch := range s.Open() {
		for range ch.House {
			lease := s.Take()
			us := map[string]float64{"naive.cu": 2290, "tiled.cu": 246.5, "register-tiled.cu": 118.2}[lease.Job().Entry.File]
			s.Finish(lease, s.measured(lease, us+s.random.Float64()+math.Max(0, 400-us*100)))
		}
	}
	s.OpenRound(contest.RoundSpec{
		Name: "autumn", Title: "Autumn Sprint", Challenges: "reduce, transpose", Closes: "2d", Zone: "Europe/Berlin",
		Prizes: "overall: a GPU, a keyboard, a mug; each: $50, $25, a sticker",
	})
	s.play(s.users[:5], 2*day, "reduce", "transpose")
	s.HoldFinal(nil)
	s.HoldFinal(nil)
	s.AwaitReview("autumn")
	must(s.Publish(t.Context(), s.chair, "autumn", ""))
	s.OpenRound(contest.RoundSpec{Name: "winter", Title: "Winter Open", Challenges: "matmul", Closes: "3d", Zone: "Europe/Berlin"})
	s.play(append(s.users[2:6:6], contesttest.Identity("unverified")), 3*day, "matmul")
	s.finalist = s.HoldFinal(nil)[0]
	s.AwaitReview("winter")
	s.Clock.Advance(13 * day)
	s.OpenRound(contest.RoundSpec{
		Name: "spring", Title: "Spring Kernel Cup", Challenges: "matmul, scan, attention", Closes: "18d5h", Freeze: "1d", Zone: "Europe/Berlin",
		Prizes: "overall: a GPU, a keyboard, a mug; matmul: $100, $50", Beat: "matmul=200us",
	})
	s.OpenRound(contest.RoundSpec{Name: "summer", Title: "Summer School", Challenges: "conv2d", Hidden: "softmax", Opens: "60d", Closes: "7d"})
	s.play(s.users, 12*day-time.Hour, "matmul", "scan", "attention")
	s.accepted = s.enter(s.users[0], "matmul", func(lease job.Lease) report.Report { return s.measured(lease, 71.3) })
	s.wrong = s.enter(s.users[0], "matmul", s.raced)
	s.uncompiled = s.enter(s.users[0], "matmul", func(job.Lease) report.Report {
		r := s.Report(report.CompileError)
		r.Findings = []report.Finding{report.Errorf(report.KindCompile, 12, `identifier "colum" is undefined`)}
		r.Log = "matmul.cu(12): error: identifier \"colum\" is undefined\n\n1 error detected in the compilation of \"matmul.cu\"."
		return r
	})
	return s
}

func on(d report.Device) func(*contest.Config) { return func(cfg *contest.Config) { cfg.Device = d } }

// play has each user enter each challenge, mostly faster than those before, while so much time passes.
func (s *season) play(users []contest.Identity, span time.Duration, challenges ...string) {
	for i := range users {
		for _, name := range challenges {
			us := 62 + 600*math.Pow(0.68, float64(i))*(0.6+s.random.Float64())
			s.enter(users[len(users)-1-i], name, func(lease job.Lease) report.Report { return s.measured(lease, us+15) })
		}
		s.Clock.Advance(span / time.Duration(len(users)))
	}
}

func (s *season) enter(who contest.Identity, name string, judge func(job.Lease) report.Report) job.ID {
	house := s.Config.Catalog.Find(name).House
	source := house[len(house)-1].Text + fmt.Sprintf("\n// A version by %s.\n", who.Name)
	receipt := must(s.Submit(s.t.Context(), contest.Request{
		From: who, File: name + ".cu", Data: []byte(source), Options: entry.Options{Challenge: name},
	}))
	lease := s.Take()
	s.Finish(lease, judge(lease))
	return receipt.ID
}

func (s *season) measured(lease job.Lease, us float64) report.Report {
	ch, r := lease.Job().Challenge, s.Accepted(us)
	r.Challenge, r.ChallengeVersion, r.Size, r.Tested = ch.Name, ch.Version, ch.Ranked.String(), []string{"3", "70"}
	for range 31 {
		r.SamplesUS = append(r.SamplesUS, us*(1+s.random.NormFloat64()/400))
	}
	summary := stats.Summarise(r.SamplesUS)
	r.TimeUS, r.IntervalUS, r.Samples = &summary.Median, &[2]float64{summary.Low, summary.High}, summary.Count
	if r.Baseline = nil; ch.Baseline != nil {
		r.Baseline = &report.Baseline{Name: ch.Baseline.Name(), TimeUS: 61.5, Share: 61.5 / summary.Median}
	}
	r.Resources = []report.Resources{{Kernel: ch.Name, Registers: 32, SharedBytes: 8192}}
	r.Profile = &report.EntryProfile{
		Kernels: []report.KernelProfile{{
			Resources: r.Resources[0], Occupancy: report.Occupancy{Blocks: 2, Warps: 32, MostWarps: 64, LimitedBy: report.ByRegisters},
			Blocks: 4096, CountedBlocks: 72,
			Accesses: []report.Access{{Line: 14, Space: report.Global, Operation: report.Load, Target: "A", Requests: 1 << 25, Sectors: 1 << 29}},
		}},
		Advice: []report.Advice{{Line: 14, Message: "threadIdx.x walks rows of A on line 14: 16 sectors a request where 2 would do"}},
	}
	r.Compiler = &report.Compiler{Name: "nvrtc", Version: "13.0", Arch: "sm_90a"}
	if ch.Name == challenge.Default {
		r.PTX = string(must(os.ReadFile("../../examples/matmul.ptx")))
	}
	return r
}

func (s *season) raced(job.Lease) report.Report {
	r := s.Report(report.WrongAnswer)
	r.Findings = []report.Finding{
		report.Errorf(report.KindMismatch, 0, "C is wrong at 523,776 of 1,048,576 elements; the first is C[0][1], which is 3.25 and not -1.5"),
		report.Errorf(report.KindRace, 18, "thread (0,1) overwrites a tile that thread (3,0) still reads on line 22; "+
			"put __syncthreads() after the loop that reads it"),
		report.Warningf(report.KindPerformance, 22, "this access has 2-way bank conflicts; pad the tile by one column"),
	}
	var whole, corner []string
	for i := range 32 {
		whole = append(whole, strings.Repeat(".", i)+"x"+strings.Repeat("X", 31-i))
		corner = append(corner, strings.Repeat(".", i+1)+strings.Repeat(string("XO"[i/8%2]), 31-i))
	}
	r.Map = &report.Map{Buffer: "C", Views: []report.View{
		{Covers: []int64{1024, 1024}, Cell: []int64{32, 32}, Rows: whole}, {Covers: []int64{32, 32}, Cell: []int64{1, 1}, Rows: corner},
	}}
	return r
}
