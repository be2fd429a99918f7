package challenge

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/warpcup/warpcup/internal/report"
)

// Default is the challenge of an entry that names none.
const Default = "matmul"

// Catalog is the known challenges, in order of name.
type Catalog []*Challenge

// Find returns the challenge of that name, or nil.
func (c Catalog) Find(name string) *Challenge {
	if i := slices.Index(c.Names(), name); i >= 0 {
		return c[i]
	}
	return nil
}

// Names returns the names of the challenges.
func (c Catalog) Names() []string {
	names := make([]string, len(c))
	for i, challenge := range c {
		names[i] = challenge.Name
	}
	return names
}

// Load reads every folder at the top of fsys that holds a challenge.toml.
func Load(fsys fs.FS) (Catalog, error) {
	manifests, err := fs.Glob(fsys, "*/challenge.toml")
	if err != nil {
		return nil, fmt.Errorf("listing challenges: %w", err)
	}
	var catalog Catalog
	for _, manifest := range manifests {
		name := path.Dir(manifest)
		c, err := loadFolder(fsys, name)
		if err != nil {
			return nil, fmt.Errorf("challenge %s: %w", name, err)
		}
		catalog = append(catalog, c)
	}
	for _, c := range catalog {
		c.Kin = catalog.KinOf(c)
	}
	return catalog, nil
}

func loadFolder(fsys fs.FS, name string) (*Challenge, error) {
	manifest, err1 := fs.ReadFile(fsys, path.Join(name, "challenge.toml"))
	reference, err2 := fs.ReadFile(fsys, path.Join(name, "reference.cu"))
	referencePTX, err3 := fs.ReadFile(fsys, path.Join(name, "reference.ptx"))
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	c := &Challenge{Name: name, ReferencePTX: string(referencePTX)}

	err := toml.NewDecoder(bytes.NewReader(manifest)).DisallowUnknownFields().Decode(&c.Manifest)
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		return nil, fmt.Errorf("challenge.toml:%d: %w", line, located)
	}
	if err == nil {
		err = c.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("challenge.toml: %w", err)
	}
	versioned := [][]byte{manifest, reference}
	if c.Baseline.FromSource() {
		source, err := fs.ReadFile(fsys, path.Join(name, "baseline.cu"))
		if err != nil {
			return nil, err
		}
		c.BaselineSource, versioned = string(source), append(versioned, source)
	}
	sum := sha256.Sum256(bytes.Join(versioned, []byte{0}))
	c.Version = fmt.Sprintf("%x", sum[:6])
	return c, nil
}

func (m *Manifest) validate() error {
	if len(m.Ranked) == 0 {
		return errors.New("ranked_size is missing")
	}
	if m.FirstOutput() < 0 {
		return errors.New("no buffer is an output")
	}
	onCPU := m.RankedOn(report.CPU)
	if !slices.Equal(onCPU.Names(), m.Ranked.Names()) {
		return fmt.Errorf("ranked_size_on_cpu must name the sizes of ranked_size, in order: %s", report.List(m.Ranked.Names()))
	}
	if _, err := m.At(m.Ranked); err != nil {
		return err
	}
	if faults := m.Faults(); len(faults) > 0 {
		return errors.New(faults[0].Reason)
	}
	_, err := m.At(onCPU)
	return err
}
