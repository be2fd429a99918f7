package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/warpcup/warpcup/challenges"
	"github.com/warpcup/warpcup/internal/author"
	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/entry"
)

func challengeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "challenge",
		Short:   "List, show, write and check challenges",
		Example: "  warpcup challenge list\n  warpcup challenge show matmul --starter > matmul.cu",
		Args:    cobra.ArbitraryArgs,
		RunE:    needsSubcommand,
	}
	cmd.AddCommand(challengeListCommand(), challengeShowCommand(), challengeNewCommand(), challengeCheckCommand())
	return cmd
}

// folderOf returns the absolute path of the folder that a person means, or "" if they mean a built-in challenge.
// A bare name is a folder where one of that name holds a manifest, or no built-in challenge has the name.
func folderOf(catalog challenge.Catalog, text string) (string, error) {
	folder := text
	if filepath.Base(text) == challenge.ManifestFile {
		folder = filepath.Dir(text)
	}
	_, noManifest := os.Stat(filepath.Join(folder, challenge.ManifestFile))
	if _, unknown := entry.FindChallenge(catalog, text); text == "" || noManifest != nil && unknown == nil {
		return "", nil
	}
	info, err := os.Stat(folder)
	switch isPath := strings.ContainsAny(text, `/\`); {
	case err == nil && info.IsDir():
		return filepath.Abs(folder)
	case !isPath:
		return "", nil
	case err == nil || errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no folder %s", folder)
	}
	return "", err
}

func loadFolder(catalog challenge.Catalog, folder string) (*challenge.Challenge, error) {
	c, err := challenge.LoadFolder(os.DirFS(filepath.Dir(folder)), filepath.Base(folder))
	if err != nil {
		return nil, unusable{filepath.Base(folder), err}
	}
	c.Kin = catalog.KinOf(c)
	return c, nil
}

// unusable is the error of a challenge's folder, with the challenge's name.
type unusable struct {
	name  string
	cause error
}

func (u unusable) Error() string {
	return fmt.Sprintf("the challenge %s cannot be used:\n%v", u.name, u.cause)
}

func (u unusable) Unwrap() error { return u.cause }

// findChallenge returns a built-in challenge, or that of a folder, which is yet to be made ready.
func findChallenge(text string) (*challenge.Challenge, error) {
	catalog, err := challenge.Load(challenges.Files)
	if err != nil {
		return nil, err
	}
	switch folder, err := folderOf(catalog, text); {
	case err != nil:
		return nil, err
	case folder != "":
		return loadFolder(catalog, folder)
	}
	return entry.FindChallenge(catalog, text)
}

func challengeNewCommand() *cobra.Command {
	var from string
	cmd := &cobra.Command{
		Use:     "new NAME",
		Short:   "Write a small working challenge into a new folder",
		Long:    "Write a small working challenge into a new folder. NAME may be a path, whose last part names the challenge.",
		Example: "  warpcup challenge new row-sums\n  warpcup challenge new long-scan --from scan",
		Args:    oneArgument("one name"),
		RunE: func(cmd *cobra.Command, args []string) error {
			fsys, model := author.Template, author.TemplateName
			if from != "" {
				catalog, err := challenge.Load(challenges.Files)
				if err != nil {
					return err
				}
				c, err := entry.FindChallenge(catalog, from)
				if err != nil {
					return err
				}
				fsys, model = challenges.Files, c.Name
			}
			if err := author.New(args[0], fsys, model); err != nil {
				return err
			}
			_, err := io.WriteString(cmd.OutOrStdout(), "Wrote "+args[0]+". Change its files, and run warpcup challenge check on it.\n")
			return err
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "start from a copy of this built-in challenge")
	return cmd
}
