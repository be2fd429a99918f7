package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/api"
)

// restartTime is how long a command that has something under way waits for a server to come back.
const restartTime = 2 * time.Minute

const tokenAdvice = "get one with /login in Discord, on your account's page of the site, or from an organiser"

// remote is what the commands that call a server share.
type remote struct {
	server string
	asJSON bool
}

func (r *remote) addFlags(cmd *cobra.Command) {
	r.addServerFlag(cmd)
	addJSONFlag(cmd.Flags(), &r.asJSON)
}

func (r *remote) addServerFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&r.server, "server", "", "the address of the competition's site (default WARPCUP_SERVER, or that of warpcup login)")
}

// address returns the server that is meant, in the one spelling in which servers are compared.
func (r *remote) address() (string, error) {
	text := strings.TrimSpace(cmp.Or(r.server, os.Getenv("WARPCUP_SERVER")))
	if text == "" {
		saved, err := loadLogin()
		if err == nil && saved.Server == "" {
			err = errors.New("no server is named; give --server the address of the competition's site, or keep it with warpcup login")
		}
		return saved.Server, err
	}
	u, err := url.Parse(text)
	if err != nil || !isWebAddress(text) || u.User != nil {
		return "", errors.New("the server's address must be the site's whole one and no more, " +
			"such as https://cup.example.org or http://localhost:8080")
	}
	host := strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	return u.Scheme + "://" + host + strings.TrimSuffix(strings.TrimRight(u.EscapedPath(), "/"), "/api/v1"), nil
}

// call runs work with a client, which has WARPCUP_TOKEN, or else the saved token if that is this server's.
func (r *remote) call(cmd *cobra.Command, needsToken bool, work func(*api.Client) error) error {
	server, err := r.address()
	if err != nil {
		return err
	}
	token, source := strings.TrimSpace(os.Getenv("WARPCUP_TOKEN")), "WARPCUP_TOKEN"
	if token == "" {
		saved, err := loadLogin()
		if err != nil {
			return err
		} else if saved.Server == server {
			token, source = saved.Token, "warpcup login"
		}
	}
	if token == "" && needsToken {
		return fmt.Errorf("there is no token for %s; %s, and put it in WARPCUP_TOKEN or give it to warpcup login", server, tokenAdvice)
	}
	client, err := newClient(cmd, server, token)
	if err != nil {
		return err
	}
	if err = work(client); hasStatus(err, http.StatusUnauthorized) {
		return fmt.Errorf("%s refuses the token from %s: %w", server, source, err)
	}
	return err
}

func checkToken(token string) error {
	if strings.Contains(token, "://") {
		return errors.New("that is a link for a browser, and no token; open it, and then make a token on your account's page")
	}
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errors.New("the token holds a space or a character that no token has; copy it again, from wcup_ to its end")
	}
	return nil
}

func newClient(cmd *cobra.Command, server, token string) (*api.Client, error) {
	if err := checkToken(token); err != nil {
		return nil, err
	}
	if token != "" && travelsInClear(server) {
		notef(cmd, "warning: the token crosses the network unencrypted; give --server an https address if the site has one")
	}
	return &api.Client{Server: server, Token: token}, nil
}

func hasStatus(err error, status int) bool {
	p, ok := errors.AsType[*api.Problem](err)
	return ok && p.Status == status
}
