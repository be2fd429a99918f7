package judge

import (
	"fmt"

	"github.com/warpcup/warpcup/internal/challenge"
)

// keepsake is a sample with the outputs that its launch left, on the host.
type keepsake struct {
	sample  sample
	outputs map[*buffer]challenge.Values
}

// keep replaces what the keepsake holds with the launch that has just ended.
func (b *bench) keep(into *keepsake, s sample) error {
	if into.outputs == nil {
		into.outputs = map[*buffer]challenge.Values{}
		for _, buf := range b.outputs {
			into.outputs[buf] = buf.spec.Type.Make(buf.elements())
		}
	}
	into.sample = s
	for buf, values := range into.outputs {
		if err := b.device.Read(values.Bytes, buf.data()); err != nil {
			return fmt.Errorf("reading %s: %w", buf.spec.Name, err)
		}
	}
	return nil
}

// audit checks the fastest launch of each kind again. Their outputs have been on the
// host since, and the code that checks them reaches the GPU only after the entry's last launch.
func (b *bench) audit() error {
	for _, kept := range []*keepsake{&b.plain, &b.spread} {
		if err := b.prepareOnDevice(b.auditors, kept.sample); err != nil {
			return err
		}
		for buf, values := range kept.outputs {
			if err := b.device.Write(buf.data(), values.Bytes); err != nil {
				return fmt.Errorf("writing %s for the audit: %w", buf.spec.Name, err)
			}
		}
		if err := b.check(b.auditors, kept.sample); err != nil {
			return err
		}
	}
	return nil
}
