package judge

import (
	"errors"
	"fmt"

	"github.com/warpcup/warpcup/internal/explain"
)

// prepareOnHost blanks the entry's outputs, and gives it and the reference the sample's inputs. It leaves guards alone.
func (b *bench) prepareOnHost(s sample) (err error) {
	for _, buf := range b.buffers {
		if buf.isInput() {
			values := s.values(buf)
			if err = b.device.Write(buf.data(), buf.laidOut(values).Bytes); err == nil && buf.clean != buf.data() {
				err = b.device.Write(buf.clean, values.Bytes)
			}
		} else {
			err = buf.fill(b.device, 0, buf.elements(), buf.blank())
		}
		if err != nil {
			return fmt.Errorf("preparing %s: %w", buf.spec.Name, err)
		}
	}
	return nil
}

// checkOnHost finds what is wrong with the outputs of a launch on the CPU device. Right ones are copied in pieces.
func (b *bench) checkOnHost(s sample) (explain.Diagnosis, error) {
	if err := b.computeReference(); err != nil {
		return explain.Diagnosis{}, err
	}
	if right, err := b.rightInPieces(); right || err != nil {
		return explain.Diagnosis{}, err
	}
	left, err := b.collect()
	if err != nil {
		return explain.Diagnosis{}, err
	}
	return b.diagnose(s, left)
}

func (b *bench) rightInPieces() (bool, error) {
	var a answer
	for _, buf := range b.outputs {
		// No piece of a column-major output is one of the answer.
		piece := min(1<<16, buf.elements())
		if buf.transposed {
			piece = buf.elements()
		}
		o, room := b.outputOf(buf), buf.spec.Type.Make(piece)
		for from := int64(0); from < buf.elements(); from += piece {
			count := min(piece, buf.elements()-from)
			got := room.Slice(0, count)
			err := errors.Join(b.device.Read(got.Bytes, buf.at(from)), a.read(b, buf, from, count))
			if o.Got, o.Want, o.Scale = buf.byRows(got), a.want, a.scale; err != nil || !o.Right() {
				return false, err
			}
		}
	}
	return true, nil
}
