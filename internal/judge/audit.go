package judge

import (
	"errors"
	"fmt"
)

// snapshot is a sample with all that its launch left, guards included, on the host.
type snapshot struct {
	sample  sample
	buffers [][]float32
}

// capture replaces what the snapshot holds with the launch that has just ended.
func (b *bench) capture(into *snapshot, s sample) error {
	into.sample = s
	for i, buf := range b.buffers {
		if i == len(into.buffers) {
			into.buffers = append(into.buffers, make([]float32, buf.words()))
		}
		if err := b.device.Read(bytesOf(into.buffers[i]), buf.base); err != nil {
			return fmt.Errorf("reading %s: %w", buf.spec.Name, err)
		}
	}
	return nil
}

// audit checks the fastest launch of each kind again. What they left has been on the
// host since, and the code that checks them reaches the GPU only after the entry's last launch.
func (b *bench) audit() error {
	for _, shot := range []*snapshot{&b.plain, &b.spread} {
		for i, buf := range b.buffers {
			if err := b.device.Write(buf.base, bytesOf(shot.buffers[i])); err != nil {
				return fmt.Errorf("writing %s for the audit: %w", buf.spec.Name, err)
			}
		}
		if right, err := b.checkOnDevice(b.auditors, shot.sample); err != nil {
			return err
		} else if !right {
			return b.explain(shot)
		}
	}
	return nil
}

// explain has the host say what is wrong with a launch that the device's check has failed.
func (b *bench) explain(shot *snapshot) error {
	switch err := b.checkOnHost(shot); {
	case err == nil:
		return errors.New("the device's check failed a sample that the host's passes")
	case shot.sample.spread:
		return onSpread(err)
	default:
		return err
	}
}
