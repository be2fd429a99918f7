package queue

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/report"
)

const (
	mostPolls = 64
	// longestWords bounds a cause, and a device's name.
	longestWords = 2000
	// stoodDownLife keeps a worker that has stood down and gone on the list, for an organiser to see.
	stoodDownLife = 10 * time.Minute
)

type processKey struct{ name, process string }

type memberKey struct {
	processKey
	slot string
}

// member is a worker as the broker knows it.
type member struct {
	job.Worker
	key  memberKey
	beat int64
	seen time.Time
	// admitted and unfit say what the roster has made of its present proof. Until then it may wait for jobs, and gets none.
	admitted, unfit bool
	// known says that it has been admitted before.
	known bool
	note  string
	polls []poll
}

// poll is a worker's wait for a job.
type poll struct {
	number int64
	reply  replier
	ends   time.Time
}

func (m *member) takes() bool { return m.State == job.Ready && !m.unfit }

func (m *member) endPolls() { m.endFirstPolls(len(m.polls)) }

func (m *member) endFirstPolls(count int) {
	for _, p := range m.polls[:count] {
		p.reply(answer{})
	}
	m.polls = m.polls[count:]
}

// described cuts a worker's own words to length.
func described(from memberKey, w job.Worker) (job.Worker, error) {
	if w.Device.Kind != report.GPU && w.Device.Kind != report.CPU || w.Device.Name == "" || len(w.Device.Name) > longestWords ||
		w.State != job.Left && !slices.Contains(job.WorkerStates, w.State) {
		return w, errors.New("the worker's device or state is unknown")
	}
	w.Name, w.Process, w.Slot = strings.TrimPrefix(from.name, "_"), from.process, from.slot
	for _, text := range []*string{&w.Name, &w.Process, &w.Slot, &w.Host, &w.Driver, &w.Proof.Kernel} {
		*text = fmt.Sprintf("%.80s", *text)
	}
	w.Cause = fmt.Sprintf("%.*s", longestWords, w.Cause)
	return w, nil
}

func (b *Broker) hearBeat(from memberKey, heard beat, reply replier) {
	w, err := described(from, heard.Worker)
	if err != nil {
		reply(answer{Refusal: job.Refusal(err.Error())})
		return
	}
	m := b.members[from]
	if m == nil {
		m = &member{key: from}
		b.members[from] = m
	}
	m.seen = time.Now()
	a := answer{LeaseTime: b.leaseTime, Void: b.renew(m, heard.Tickets)}
	if heard.Number > m.beat {
		m.beat = heard.Number
		b.update(m, w)
	}
	if m.State != job.Ready || m.admitted {
		a.Note = m.note
		reply(a)
		return
	}
	b.tasks.Go(func() { reply(b.admit(m, w, a)) })
}

// update takes a worker's new state.
func (b *Broker) update(m *member, w job.Worker) {
	was := m.State
	if w.Proof != m.Proof || w.Device != m.Device || w.State != was {
		m.admitted, m.unfit = false, false
	}
	w.Jobs = m.Jobs
	m.Worker = w
	if !m.takes() {
		m.endPolls()
	}
	switch w.State {
	case was:
		return
	case job.StoodDown:
		b.log.Error("a worker has stood down", "worker", w.String(), "device", w.Device.Name, "cause", w.Cause)
	case job.Left:
		b.takeBack(func(g *grant) bool { return g.member == m })
		delete(b.members, m.key)
		b.log.Info("worker left", "worker", w.String())
	}
	b.muster()
}

func (b *Broker) dismiss(p processKey) {
	var gone []*member
	for key, m := range b.members {
		if key.processKey == p {
			// None may be given what another of them hands back.
			m.polls, gone = nil, append(gone, m)
		}
	}
	for _, m := range gone {
		w := m.Worker
		w.State = job.Left
		b.update(m, w)
	}
}

func (b *Broker) admit(m *member, w job.Worker, a answer) answer {
	note, err := b.roster.Admit(b.ctx, w)
	unfit, isUnfit := errors.AsType[job.Unfit](err)
	if a.Note, a.Unfit = note, unfit; err != nil && !isUnfit {
		b.log.Error("a worker could not be admitted", "worker", w.String(), "error", err)
		a.Error = errDatabase
		return a
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if m.Proof != w.Proof || m.Device != w.Device || m.State != job.Ready {
		return a
	}
	if m.admitted, m.unfit, m.note = !isUnfit, isUnfit, note; isUnfit {
		m.endPolls()
	} else if !m.known {
		m.known = true
		b.log.Info("worker joined", "worker", w.String(), "device", w.Device.Name, "proof_us", w.Proof.TimeUS)
		if note != "" {
			b.log.Warn(note, "worker", w.String())
		}
	}
	b.match(m.Device)
	return a
}

// errDatabase stands for a cause that is no worker's business.
const errDatabase = "the server could not use its database"

func (b *Broker) expireMembers(now time.Time) {
	for key, m := range b.members {
		// They are in the order of their ends.
		for len(m.polls) > 0 && now.After(m.polls[0].ends) {
			m.endFirstPolls(1)
		}
		switch silent := now.Sub(m.seen); {
		case m.Jobs > 0 || silent < b.leaseTime:
		case m.State != job.StoodDown:
			b.log.Warn("a worker has gone silent", "worker", m.String(), "device", m.Device.Name)
			delete(b.members, key)
		case silent > stoodDownLife:
			delete(b.members, key)
		}
	}
}

func (b *Broker) muster() {
	workers := make([]job.Worker, 0, len(b.members))
	for _, m := range b.members {
		workers = append(workers, m.Worker)
	}
	slices.SortFunc(workers, func(a, b job.Worker) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Host, b.Host), cmp.Compare(a.Slot, b.Slot), cmp.Compare(a.Process, b.Process))
	})
	b.roster.Muster(workers)
}
