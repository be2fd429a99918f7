package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/register"
)

func relayCommand() *cobra.Command {
	var relay register.Relay
	var dir string
	cmd := &cobra.Command{
		Use:   "relay --server URL --dir DIR",
		Short: "Serve register on a shared machine that is not the server",
		Long: `Let the users of this machine verify themselves with a competition that runs elsewhere.
The relay puts register and its socket in a shared folder, and passes each call on.
It needs a relay's token in WARPCUP_TOKEN, and no privileges.`,
		Example: "  warpcup relay --server https://cup.example.org --dir /shared/warpcup",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch relay.Token = takeSecret("WARPCUP_TOKEN"); {
			case !isWebAddress(relay.Server):
				return fmt.Errorf("--server is %q; give the site's whole address, such as https://cup.example.org", relay.Server)
			case dir == "":
				return errors.New("give --dir a folder that every user can reach, and only you can write to")
			case relay.Token == "":
				return errors.New("set WARPCUP_TOKEN to a relay's token, which warpcup admin relay-token NAME makes on the server")
			}
			return runRelay(cmd, relay, dir)
		},
	}
	cmd.Flags().StringVar(&relay.Server, "server", "", "the address of the competition's site")
	cmd.Flags().StringVar(&dir, "dir", "", "the shared folder for register and its socket")
	return cmd
}

func runRelay(cmd *cobra.Command, relay register.Relay, dir string) error {
	ctx := cmd.Context()
	log, err := newLog(cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	if travelsInClear(relay.Server) {
		log.Warn("the token crosses the network unencrypted; give --server an https address if the site has one")
	}
	realm, err := relay.Realm(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Server:  connected as the relay of %s\n", printable(realm))
	socket, err := startRegister(ctx, cmd.OutOrStdout(), register.Config{Dir: dir, Realm: realm, Registrar: relay.Register, Log: log})
	if err != nil {
		return err
	}
	<-ctx.Done()
	return socket.Close()
}
