package cli

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/caarlos0/env/v11"

	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/runner"
)

// settings are the limits on an entry, as the environment has them.
type settings struct {
	MaxSourceBytes int64 `env:"WARPCUP_MAX_SOURCE_BYTES"`
	MaxDataBytes   int64 `env:"WARPCUP_MAX_DATA_BYTES"`
	Limits         runner.Limits
}

func loadSettings() (settings, error) {
	s := settings{MaxSourceBytes: entry.DefaultMaxBytes, MaxDataBytes: 1 << 30, Limits: runner.DefaultLimits()}
	if err := parseEnvironment(&s); err != nil {
		return s, err
	}
	if s.MaxSourceBytes < 1 {
		return s, errors.New("WARPCUP_MAX_SOURCE_BYTES must be greater than zero")
	}
	if s.MaxDataBytes < 1 {
		return s, errors.New("WARPCUP_MAX_DATA_BYTES must be greater than zero")
	}
	return s, s.Limits.Validate()
}

// parseEnvironment fills a struct from its env tags, and names the variable that is malformed.
func parseEnvironment[T any](target *T) error {
	err := env.Parse(target)
	if malformed, ok := errors.AsType[env.ParseError](err); ok {
		return fmt.Errorf("%s is malformed: %w", variableOf(reflect.TypeFor[T](), malformed.Name), malformed.Err)
	}
	return err
}

func variableOf(t reflect.Type, name string) string {
	for field := range t.Fields() {
		if field.Name == name {
			return field.Tag.Get("env")
		}
		if field.Type.Kind() == reflect.Struct {
			if variable := variableOf(field.Type, name); variable != "" {
				return variable
			}
		}
	}
	return ""
}
