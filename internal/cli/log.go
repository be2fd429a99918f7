package cli

import (
	"fmt"
	"io"
	"log/slog"
)

// newLog returns the log of a command that runs for long.
func newLog(to io.Writer) (*slog.Logger, error) {
	var s struct {
		Format string     `env:"WARPCUP_LOG_FORMAT" envDefault:"text"`
		Level  slog.Level `env:"WARPCUP_LOG_LEVEL" envDefault:"info"`
	}
	if err := parseEnvironment(&s); err != nil {
		return nil, err
	}
	switch options := (&slog.HandlerOptions{Level: s.Level}); s.Format {
	case "text":
		return slog.New(slog.NewTextHandler(to, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(to, options)), nil
	}
	return nil, fmt.Errorf("WARPCUP_LOG_FORMAT is %q; choose text or json", s.Format)
}
