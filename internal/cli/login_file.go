package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// savedLogin is a token and the one server that may be sent it.
type savedLogin struct {
	Server string `json:"server"`
	Token  string `json:"token"`
}

func loginPath() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "warpcup", "login.json"), err
}

// loadLogin returns the zero value where none is kept.
func loadLogin() (saved savedLogin, _ error) {
	path, err := loginPath()
	if err != nil {
		return saved, nil //nolint:nilerr // with no folder for settings there is no login
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return saved, nil
	} else if err != nil {
		return saved, fmt.Errorf("reading the login: %w", err)
	}
	if json.Unmarshal(text, &saved) != nil || !isWebAddress(saved.Server) {
		return savedLogin{}, fmt.Errorf("%s is damaged; run warpcup login --server URL again, or warpcup logout", path)
	}
	return saved, nil
}

// save returns the file's path.
func (l savedLogin) save() (string, error) {
	path, err := loginPath()
	if err == nil {
		err = l.write(path)
	}
	if err != nil {
		return "", fmt.Errorf("keeping the login: %w; WARPCUP_SERVER and WARPCUP_TOKEN do without it", err)
	}
	return path, nil
}

// write goes through a new file, which has the mode 0600 whatever an old one had.
func (l savedLogin) write(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "login")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(printJSON(file, l), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func forgetLogin() error {
	path, err := loginPath()
	if err != nil {
		return err
	}
	return os.Remove(path)
}
