package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/register"
)

// localRealm is that of the accounts on the server's own host.
const localRealm = "local"

func registerCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "register DISCORD_ID",
		Short: "Get verified, with your account on a shared Linux machine",
		Long: `Tie your account on this machine to your Discord id, which puts you on the online
leaderboard and lets you win prizes. Run it from the organiser's shared folder,
before or after your first submission. Run it again to correct a mistyped id,
or with no id to learn how to find yours.`,
		Example: "  /shared/warpcup/register DISCORD_ID",
		// Whatever else is typed is meant for an id, and gets the steps for finding one.
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		SilenceErrors:         true,
		SilenceUsage:          true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
				return cmd.Help()
			}
			id := strings.TrimSpace(strings.Join(args, " "))
			if id == "" {
				return contest.Refusal("give your Discord id, as in register DISCORD_ID. " + contest.DiscordIDSteps)
			}
			id, err := contest.ParseDiscordID(id)
			if err != nil {
				return err
			}
			message, err := register.Call(cmd.Context(), ownFolders(), id)
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), printable(message))
			}
			return err
		},
	}
}

// commandByName is register alone where the program was started by that name.
func commandByName() *cobra.Command {
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == register.ProgramName {
		return registerCommand()
	}
	return rootCommand()
}

// ownFolders returns the folder of the path that this program was started by, and that of the file which it leads to.
func ownFolders() (folders []string) {
	invoked, _ := exec.LookPath(os.Args[0])
	target, _ := os.Executable()
	for _, path := range []string{invoked, target} {
		if absolute, err := filepath.Abs(path); path != "" && err == nil {
			folders = append(folders, filepath.Dir(absolute))
		}
	}
	return slices.Compact(folders)
}

// serveRegister lets the users of this host register until the server stops, unless dir is "".
func (s *server) serveRegister(ctx context.Context, dir string) error {
	if dir == "" {
		return nil
	}
	socket, err := startRegister(ctx, s.out, register.Config{Dir: dir, Realm: localRealm, Registrar: s.contest.Register, Log: s.log})
	if err == nil {
		s.stops = append(s.stops, socket.Close)
	}
	return err
}

func startRegister(ctx context.Context, out io.Writer, cfg register.Config) (*register.Server, error) {
	socket, err := register.Start(ctx, cfg)
	if err == nil {
		fmt.Fprintf(out, "Verify:  users of this machine run %s DISCORD_ID\n", socket.Program())
	}
	return socket, err
}
