package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"
)

const (
	// scratchMount is in memory, and goes with the child. It has a name that covers no folder of the host's.
	scratchMount = "/.warpcup-scratch"
	// A scratch folder holds scratchFiles files, and scratchLargest of them at their largest.
	scratchFiles   = 4096
	scratchLargest = 4

	// building is where the new root is put together. Any folder that every host has would do.
	building = "/tmp"
	inert    = unix.MS_NOSUID | unix.MS_NODEV
)

func inNamespaces(attributes *syscall.SysProcAttr) {
	attributes.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET |
		unix.CLONE_NEWIPC | unix.CLONE_NEWUTS
	// Only root keeps, through exec, the right to mount.
	attributes.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
}

// enterOwnRoot moves into a root folder that holds only the policy's paths. No
// file in it can be changed, apart from the scratch folder's.
func enterOwnRoot(p Policy) error {
	if err := mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	// These are opened first, since the new root covers any that are under its folder.
	view, err := viewOf(slices.Concat(p.Read, p.Write))
	if err != nil {
		return err
	}
	if err := mount("tmpfs", building, "tmpfs", inert, "mode=755"); err != nil {
		return err
	}
	root, err := filepath.EvalSymlinks(building)
	if err != nil {
		return err
	}
	if err := errors.Join(os.Mkdir(root+"/proc", 0o755), os.Mkdir(root+scratchMount, 0o755), view.build(root)); err != nil {
		return err
	}
	if err := makeReadOnly(root); err != nil {
		return err
	}
	if err := mountProc(root + "/proc"); err != nil {
		return err
	}
	if p.ScratchFileBytes > 0 {
		options := fmt.Sprintf("mode=700,size=%d,nr_inodes=%d", scratchLargest*p.ScratchFileBytes, scratchFiles)
		if err := mount("tmpfs", root+scratchMount, "tmpfs", inert, options); err != nil {
			return err
		}
	}
	if err := os.Chdir(root); err != nil {
		return err
	}
	if err := unix.PivotRoot(".", "."); err != nil {
		return os.NewSyscallError("pivot_root", err)
	}
	return errors.Join(os.NewSyscallError("umount", unix.Unmount(".", unix.MNT_DETACH)), os.Chdir(scratchMount))
}

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		return &fs.PathError{Op: "mount", Path: target, Err: err}
	}
	return nil
}

// mountProc leaves only the child's own folder writable: root needs no privilege to change the kernel's settings.
func mountProc(proc string) error {
	const flags = inert | unix.MS_NOEXEC
	if err := mount("proc", proc, "proc", flags, ""); err != nil {
		return err
	}
	if err := mount(proc+"/1", proc+"/1", "", unix.MS_BIND, ""); err != nil {
		return err
	}
	return mount("", proc, "", unix.MS_BIND|unix.MS_REMOUNT|unix.MS_RDONLY|flags, "")
}

// makeReadOnly covers every mount under root. A device can still be written.
func makeReadOnly(root string) error {
	mounts, err := mountinfo.GetMounts(mountinfo.PrefixFilter(root))
	if err != nil {
		return err
	}
	for _, m := range mounts {
		var state unix.Statfs_t
		if unix.Statfs(m.Mountpoint, &state) != nil {
			// What is covered or closed cannot be reached.
			continue
		}
		// The kernel refuses to lift these from a mount that came from the host.
		kept := uintptr(state.Flags) & (inert | unix.MS_NOEXEC)
		err := mount("", m.Mountpoint, "", unix.MS_BIND|unix.MS_REMOUNT|unix.MS_RDONLY|kept, "")
		// A path that is no mount point any more belongs to a covered mount.
		if err != nil && (m.Mountpoint == root || !errors.Is(err, unix.EINVAL)) {
			return err
		}
	}
	return nil
}

// view is the part of the host's files that the new root shows, each at its own path.
type view struct {
	// links holds the target of every symbolic link on the way to a shown file.
	links map[string]string
	shown []*os.File
}

func viewOf(paths []string) (view, error) {
	v := view{links: map[string]string{}}
	var resolved []string
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil && !within(path, "/proc") {
			v.noteLinks(path)
			resolved = append(resolved, target)
		}
	}
	slices.SortFunc(resolved, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	for _, path := range resolved {
		if v.shows(path) {
			continue
		}
		file, err := os.OpenFile(path, unix.O_PATH, 0)
		if err != nil {
			return view{}, err
		}
		v.shown = append(v.shown, file)
	}
	return v, nil
}

// noteLinks follows a path that is known to resolve.
func (v view) noteLinks(path string) {
	for ; path != "/"; path = filepath.Dir(path) {
		target, notLink := os.Readlink(path)
		if notLink != nil {
			continue
		}
		folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
		link := filepath.Join(folder, filepath.Base(path))
		if _, seen := v.links[link]; seen {
			continue
		}
		v.links[link] = target
		if !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		v.noteLinks(filepath.Clean(target))
	}
}

func (v view) shows(path string) bool {
	return slices.ContainsFunc(v.shown, func(f *os.File) bool { return within(path, f.Name()) })
}

func within(path, folder string) bool {
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
}

func (v view) build(root string) error {
	for link, target := range v.links {
		if v.shows(link) {
			continue
		}
		if err := errors.Join(os.MkdirAll(root+filepath.Dir(link), 0o755), os.Symlink(target, root+link)); err != nil {
			return err
		}
	}
	for _, file := range v.shown {
		if err := bind(file, root+file.Name()); err != nil {
			return err
		}
	}
	return nil
}

func bind(source *os.File, target string) error {
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		err = os.MkdirAll(target, 0o755)
	} else {
		err = errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.WriteFile(target, nil, 0o644))
	}
	if err != nil {
		return err
	}
	return mount(fmt.Sprintf("/proc/self/fd/%d", source.Fd()), target, "", unix.MS_BIND|unix.MS_REC, "")
}
