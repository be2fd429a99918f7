//go:build linux && amd64

package toolkit

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ulikunitz/xz"
	"golang.org/x/sync/errgroup"

	"github.com/warpcup/warpcup/internal/report"
)

var hopper = Need{Capability: 90, DriverMajor: 13}

func ignore(report.Progress) {}

// parts is a toolkit in miniature, laid out as NVIDIA's archives are.
var parts = map[string][]string{
	"cuda_nvrtc": {"LICENSE", "lib/libnvrtc.so.13.0.88", "lib/libnvrtc.so.13 -> libnvrtc.so.13.0.88", "lib/libnvrtc_static.a"},
	"cuda_nvcc":  {"LICENSE", "bin/nvcc", "bin/ptxas", "include/cuda_runtime.h", "lib/libcudart_static.a"},
}

func pack(t *testing.T, files []string) []byte {
	var packed bytes.Buffer
	compressor, err := xz.NewWriter(&packed)
	if err != nil {
		t.Fatal(err)
	}
	archive := tar.NewWriter(compressor)
	err = archive.WriteHeader(&tar.Header{Name: "top/", Typeflag: tar.TypeDir, Mode: 0o755})
	for _, file := range files {
		name, target, isLink := strings.Cut(file, " -> ")
		header := &tar.Header{Name: "top/" + name, Mode: 0o555}
		if isLink {
			header.Typeflag, header.Linkname = tar.TypeSymlink, target
		}
		err = errors.Join(err, archive.WriteHeader(header))
	}
	if err := errors.Join(err, archive.Close(), compressor.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

// served returns sources with an empty cache and the parts on a local server, and the count of downloads.
func served(t *testing.T) (Sources, *atomic.Int32) {
	release := Release{Major: 13}
	mux := http.NewServeMux()
	var downloads atomic.Int32
	for name, files := range parts {
		packed := pack(t, files)
		release.Archives = append(release.Archives, Archive{name, "13.0.88", fmt.Sprintf("%x", sha256.Sum256(packed))})
		path := fmt.Sprintf("/%s/linux-x86_64/%[1]s-linux-x86_64-13.0.88-archive.tar.xz", name)
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			downloads.Add(1)
			_, _ = w.Write(packed)
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return Sources{Cache: filepath.Join(t.TempDir(), "a cache [é]"), ArchiveURL: server.URL, Releases: []Release{release}}, &downloads
}

func cached(t *testing.T, s Sources) []string {
	names, err := fs.Glob(os.DirFS(s.Cache), "*")
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestArchivesInstallWithProgressOverWhatADeadProcessLeft(t *testing.T) {
	s, _ := served(t)
	for _, left := range []string{"cuda-13.0.partial-1/toolkit", "cuda-13.0/bin"} {
		if err := os.MkdirAll(filepath.Join(s.Cache, left), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	var last report.Progress
	got, err := s.Ensure(t.Context(), hopper, func(p report.Progress) { last = p })
	if err != nil || got.Version() != "13.0" {
		t.Fatalf("got %+v, %v", got, err)
	}
	if last.Stage != report.Installing || last.Done != last.Total || last.Total == 0 {
		t.Errorf("the last progress is %+v", last)
	}
	if names := cached(t, s); !slices.Equal(names, []string{"cuda-13.0", "cuda-13.0.lock"}) {
		t.Errorf("the cache holds %v", names)
	}
	if _, err := exec.LookPath(filepath.Join(got.Bin, "nvcc")); err != nil {
		t.Error(err)
	}
	for name, linked := range map[string]bool{"libcudart_static.a": true, "libnvrtc_static.a": false} {
		if _, err := os.Stat(filepath.Join(filepath.Dir(got.NVRTC), name)); (err == nil) != linked {
			t.Errorf("%s gives %v, and only what whole programs link is to be kept", name, err)
		}
	}
	if _, err := os.Stat(strings.TrimSuffix(got.NVRTC, ".0.88")); err != nil {
		t.Error(err)
	}
}

// The lock is on a file and each call opens it anew, so calls exclude one another as processes do.
func TestManyAtOnceInstallOnce(t *testing.T) {
	s, downloads := served(t)
	var group errgroup.Group
	for range 8 {
		group.Go(func() error {
			got, err := s.Ensure(t.Context(), hopper, ignore)
			if err == nil {
				_, err = os.Stat(got.NVRTC)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil || int(downloads.Load()) != len(parts) {
		t.Errorf("%d downloads, %v", downloads.Load(), err)
	}
}

func TestAFailedInstallLeavesNothingAndSaysWhatToDo(t *testing.T) {
	for want, spoil := range map[string]func(*Sources){
		"its SHA-256 sum is": func(s *Sources) { s.Releases[0].Archives[1].SHA256 = "00" },
		"404 Not Found":      func(s *Sources) { s.Releases[0].Archives[1].Version = "1" },
		"lacks NVRTC, nvcc":  func(s *Sources) { s.Releases[0].Archives = s.Releases[0].Archives[:1] },
		"false: exit status": func(s *Sources) { s.Conda = "false" },
	} {
		s, _ := served(t)
		spoil(&s)
		if _, err := s.Ensure(t.Context(), hopper, ignore); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
		if names := cached(t, s); !slices.Equal(names, []string{"cuda-13.0.lock"}) {
			t.Errorf("after %q the cache holds %v", want, names)
		}
	}
}

func TestAnInstalledToolkitIsUsedOnlyWhereItSuits(t *testing.T) {
	s, _ := served(t)
	installed, err := s.Ensure(t.Context(), hopper, ignore)
	if err != nil {
		t.Fatal(err)
	}
	system := Sources{Roots: []string{"", t.TempDir(), filepath.Dir(installed.Bin)}}
	for need, want := range map[Need]bool{hopper: true, {90, 0}: true, {120, 13}: true, {75, 12}: false, {70, 13}: false} {
		if _, got := system.Find(need); got != want {
			t.Errorf("CUDA 13.0 found for %+v: %v", need, got)
		}
	}
}

func TestOlderDriversAndGPUsGetCUDA12(t *testing.T) {
	for need, want := range map[Need]int{{75, 12}: 12, {70, 13}: 12, {120, 12}: 12, {75, 13}: 13, {75, 11}: 0, {37, 12}: 0} {
		got := 0
		if r, ok := (Sources{Releases: releases}).releaseFor(need); ok {
			got = r.Major
		}
		if got != want {
			t.Errorf("%+v gets CUDA %d, want %d", need, got, want)
		}
	}
}
