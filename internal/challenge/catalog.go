package challenge

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
)

// Default is the challenge of an entry that names none.
const Default = "matmul"

// Catalog is the known challenges, in order of name.
type Catalog []*Challenge

// Find returns the challenge of that name, or nil.
func (c Catalog) Find(name string) *Challenge {
	if i := slices.IndexFunc(c, func(ch *Challenge) bool { return ch.Name == name }); i >= 0 {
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

// Load reads the built-in challenges: every folder at the top of fsys that holds a challenge.toml, with its reference.ptx.
func Load(fsys fs.FS) (Catalog, error) {
	manifests, err := fs.Glob(fsys, "*/"+ManifestFile)
	if err != nil {
		return nil, fmt.Errorf("listing challenges: %w", err)
	}
	var catalog Catalog
	for _, manifest := range manifests {
		name := path.Dir(manifest)
		var code []byte
		c, err := LoadFolder(fsys, name)
		if err == nil {
			code, err = fs.ReadFile(fsys, path.Join(name, GeneratedFile))
		}
		if err != nil {
			return nil, fmt.Errorf("challenge %s: %w", name, err)
		}
		c.ReferencePTX = string(code)
		catalog = append(catalog, c)
	}
	for _, c := range catalog {
		c.Kin = catalog.KinOf(c)
	}
	return catalog, nil
}
