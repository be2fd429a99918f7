package program

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/warpcup/warpcup/internal/device/cpu"
	"github.com/warpcup/warpcup/internal/plaintext"
)

// serveCommand is the first argument of a warpcup that a program starts.
const serveCommand = "__program"

// Limits bound each launch on the CPU device. 0 lifts one.
type Limits struct {
	WarpInstructions int64
	LaunchTime       time.Duration
}

// StartedByProgram returns the arguments for Serve, if this process is to call it.
func StartedByProgram() (args []string, started bool) {
	if len(os.Args) < 2 || os.Args[1] != serveCommand {
		return nil, false
	}
	return os.Args[2:], true
}

// pathPlace is the start of the array in hostcode's library that says where warpcup is, and pathRoom its length.
const pathPlace, pathRoom = "/the path of warpcup goes here\x00", 4096

// leadHere has an executable start this very warpcup. Where that cannot be, it looks on PATH.
func leadHere(executable []byte) {
	self, err := os.Executable()
	if at := bytes.Index(executable, []byte(pathPlace)); at >= 0 && err == nil && len(self) < pathRoom {
		copy(executable[at:], self+"\x00")
	}
}

// notOwn matches the headers of the system and of a toolkit, and what nvcc writes for itself.
var notOwn = regexp.MustCompile(`^/usr/(include|lib)/|/targets/[^/]+/include/|/include/(c\+\+|cccl|crt)/|tmpxft_|\.stub\.c$`)

// isOwn reports whether a file that went into a program is the user's.
func isOwn(path string) bool {
	path = filepath.Clean(path)
	if notOwn.MatchString(path) {
		return false
	}
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "cuda_runtime_api.h")); err == nil {
			return false
		}
	}
	return true
}

// readOwn names a file by its path from the working folder if it lies there.
func readOwn(path string) (cpu.SourceFile, bool) {
	// nvcc writes the bytes beyond ASCII in octal.
	if plain, err := strconv.Unquote(`"` + path + `"`); err == nil {
		path = plain
	}
	if !isOwn(path) {
		return cpu.SourceFile{}, false
	}
	var data []byte
	if checkFile(path) == nil {
		data, _ = os.ReadFile(path)
	}
	file := cpu.SourceFile{Name: filepath.Base(path)}
	file.Text, _ = plaintext.Decode(data)
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) && !strings.Contains(relative, scratchPrefix) {
		file.Name = relative
	}
	return file, true
}
