package cli

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"github.com/warpcup/warpcup/internal/queue"
	"github.com/warpcup/warpcup/internal/store"
)

const (
	databaseUsage = "a postgres:// `URL`, in place of the data folder's SQLite (default WARPCUP_DATABASE)"
	databaseForm  = "postgres://USER:PASSWORD@HOST/NAME"
)

// takeSecret reads a variable that no child process has any use for.
func takeSecret(variable string) string {
	value := strings.TrimSpace(os.Getenv(variable))
	// It fails only for a malformed name.
	_ = os.Unsetenv(variable)
	return value
}

// postgresAddress returns "" where the data folder's SQLite is meant.
func postgresAddress(flag, data string) (string, error) {
	if strings.Contains(data, "://") {
		return "", errors.New("--data takes a folder; give a database's address to --database")
	}
	address := cmp.Or(strings.TrimSpace(flag), takeSecret("WARPCUP_DATABASE"))
	if address != "" && !store.IsPostgres(address) {
		return "", errors.New("--database takes " + databaseForm + "; for SQLite leave it out, and name the folder with --data")
	}
	return address, nil
}

// natsCluster has no URL where none is named.
func natsCluster(flag string) (queue.Cluster, error) {
	cluster := queue.Cluster{URL: cmp.Or(strings.TrimSpace(flag), takeSecret("WARPCUP_NATS")), Credentials: os.Getenv("WARPCUP_NATS_CREDS")}
	if cluster.URL == "" {
		return cluster, nil
	}
	return cluster, cluster.Check()
}

func isWebAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Hostname() != "" && u.RawQuery == "" && u.Fragment == ""
}

// travelsInClear reports whether a web address is plain HTTP to another machine.
func travelsInClear(address string) bool {
	u, _ := url.Parse(address)
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "http" && u.Hostname() != "localhost" && !ip.IsLoopback()
}
