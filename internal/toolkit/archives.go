package toolkit

import (
	"archive/tar"
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"runtime"
	"strings"

	"github.com/ulikunitz/xz"

	"github.com/warpcup/warpcup/internal/report"
)

// installArchives unpacks a release's archives over one another into folder.
func installArchives(ctx context.Context, baseURL string, release Release, folder string, progress func(report.Progress)) error {
	if runtime.GOARCH != "amd64" {
		return fmt.Errorf("NVIDIA's archives are pinned for x86-64 only, and this is %s", runtime.GOARCH)
	}
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()

	// Each archive is two equal steps of the bar: fetching, then unpacking.
	const step = 100
	for i, archive := range release.Archives {
		meterFor := func(half int, r io.Reader, length int64) io.Reader {
			return &meter{ctx: ctx, reader: r, advance: func(read int64) {
				done := int64(2*i+half)*step + min(step, step*read/max(length, 1))
				progress(report.Progress{Stage: report.Installing, Done: done, Total: int64(2*len(release.Archives)) * step})
			}}
		}
		if err := archive.install(ctx, baseURL, root, meterFor); err != nil {
			return fmt.Errorf("%s %s: %w", archive.Name, archive.Version, err)
		}
	}
	return nil
}

func (a Archive) install(ctx context.Context, baseURL string, root *os.Root, meterFor func(int, io.Reader, int64) io.Reader) error {
	url := fmt.Sprintf("%s/%s/linux-x86_64/%[2]s-linux-x86_64-%s-archive.tar.xz", baseURL, a.Name, a.Version)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}

	file, err := os.CreateTemp(root.Name(), "download-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	hash := sha256.New()
	length, err := io.Copy(io.MultiWriter(file, hash), meterFor(0, response.Body, response.ContentLength))
	if err != nil {
		return err
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); sum != a.SHA256 {
		return fmt.Errorf("its SHA-256 sum is %s and should be %s", sum, a.SHA256)
	}
	return unpack(meterFor(1, io.NewSectionReader(file, 0, length), length), root)
}

// unpack writes a .tar.xz into root, less its one top folder.
func unpack(compressed io.Reader, root *os.Root) error {
	plain, err := xz.NewReader(bufio.NewReaderSize(compressed, 1<<16))
	if err != nil {
		return err
	}
	archive := tar.NewReader(plain)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		_, name, _ := strings.Cut(header.Name, "/")
		// Static libraries are half of the bytes, and only the runtime's are linked, into whole programs.
		if header.Typeflag == tar.TypeDir || path.Ext(name) == ".a" && !strings.HasPrefix(path.Base(name), "libcuda") {
			continue
		}
		if err := unpackFile(archive, header, name, root); err != nil {
			return err
		}
	}
}

func unpackFile(content io.Reader, header *tar.Header, name string, root *os.Root) error {
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	switch header.Typeflag {
	case tar.TypeSymlink:
		return root.Symlink(header.Linkname, name)
	case tar.TypeLink:
		_, target, _ := strings.Cut(header.Linkname, "/")
		return root.Link(target, name)
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, header.FileInfo().Mode().Perm()|0o200)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// meter reports how much has been read, and stops reading with its context.
type meter struct {
	ctx     context.Context
	reader  io.Reader
	read    int64
	advance func(read int64)
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.reader.Read(p)
	m.read += int64(n)
	m.advance(m.read)
	return n, err
}
