package hostcode

import "testing"

func TestStreamsOverlapOnlyOnDifferentEngines(t *testing.T) {
	line := newSchedule()
	first, second, apart := &stream{}, &stream{}, &stream{apart: true}
	for i, step := range []struct {
		on   *stream
		unit engine
		ends float64
	}{
		{first, uploading, 10},
		{second, uploading, 20},
		{first, computing, 20},
		{line.legacy, downloading, 30},
		{apart, computing, 30},
		{first, uploading, 40},
	} {
		if line.occupy(step.on, step.unit, 10); step.on.ready != step.ends {
			t.Errorf("step %d ends at %g, want %g", i, step.on.ready, step.ends)
		}
	}
}
