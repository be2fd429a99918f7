package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

func loginCommand() *cobra.Command {
	var r remote
	cmd := &cobra.Command{
		Use:   "login --server URL",
		Short: "Check a token, and keep it with its server for the other commands",
		Long: "Check a token, and keep it with its server for submit, show and submissions.\n" +
			"The token is read from WARPCUP_TOKEN, or else from standard input, unseen on a terminal.\n" +
			"You " + tokenAdvice + ".",
		Example: "  warpcup login --server https://cup.example.org",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				// It may be the token, so it is not repeated.
				return errors.New("login takes no argument; give the address to --server, and it will ask for the token")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return r.login(cmd) },
	}
	r.addFlags(cmd)
	return cmd
}

func (r *remote) login(cmd *cobra.Command) error {
	server, err := r.address()
	if err != nil {
		return err
	}
	token := strings.TrimSpace(os.Getenv("WARPCUP_TOKEN"))
	if token == "" {
		if token, err = askToken(cmd, server); err != nil {
			return err
		}
	}
	client, err := newClient(cmd, server, token)
	if err != nil {
		return err
	}
	me, err := client.Me(cmd.Context())
	if err != nil {
		return err
	}
	path, err := savedLogin{server, token}.save()
	if err != nil {
		return err
	}
	if notef(cmd, "The token is kept in %s.", path); r.asJSON {
		return printJSON(cmd.OutOrStdout(), me)
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Logged in to %s as %s.\n", server, printableLine(me.Name))
	notef(cmd, "%s", me.Unverified)
	return nil
}

func askToken(cmd *cobra.Command, server string) (string, error) {
	const maxLineBytes = 4 << 10
	read := func() ([]byte, error) { return bufio.NewReaderSize(cmd.InOrStdin(), maxLineBytes).ReadSlice('\n') }
	if file, ok := cmd.InOrStdin().(*os.File); ok {
		terminal := int(file.Fd())
		if state, err := term.GetState(terminal); err == nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "Paste your token for %s (it is not shown): ", server)
			defer fmt.Fprintln(cmd.ErrOrStderr())
			// Ctrl-C leaves the read behind, with the echo off.
			defer func() { _ = term.Restore(terminal, state) }()
			read = func() ([]byte, error) { return term.ReadPassword(terminal) }
		}
	}
	line, err := interruptibly(cmd.Context(), read)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", fmt.Errorf("reading the token: %w", err)
	}
	token := strings.Trim(string(line), " \t\r\n\ufeff")
	if token == "" {
		return "", errors.New("no token was given; " + tokenAdvice)
	}
	return token, nil
}

func logoutCommand() *cobra.Command {
	var revoke bool
	cmd := &cobra.Command{
		Use:     "logout",
		Short:   "Forget the server and the token that login has kept",
		Example: "  warpcup logout --revoke",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return logout(cmd, revoke) },
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "also end the token on the server, wherever else it is used")
	return cmd
}

func logout(cmd *cobra.Command, revoke bool) error {
	saved, damaged := loadLogin()
	if damaged == nil && saved.Server == "" {
		fmt.Fprintln(cmd.OutOrStdout(), "No login is kept.")
		return nil
	}
	fate := "The token holds until it is revoked."
	if revoke {
		client, err := newClient(cmd, saved.Server, saved.Token)
		if err = cmp.Or(damaged, err); err == nil {
			err = client.RevokeToken(cmd.Context())
		}
		if err != nil && !hasStatus(err, http.StatusUnauthorized) {
			return fmt.Errorf("the token is not revoked, and is still kept: %w", err)
		}
		fate = "The token is revoked."
	}
	if err := forgetLogin(); err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), "Logged out.", fate)
	return nil
}
