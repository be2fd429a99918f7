package cli

import "context"

func userActions() []adminAction {
	return []adminAction{{use: "verify USER", short: "Verify a user", example: "verify first",
		run: func(ctx context.Context, a *admin, args []string) error {
			user, err := a.FindUser(ctx, a.caller, args[0], false)
			if err != nil {
				return err
			}
			if user, err = a.Verify(ctx, a.caller, user.ID, ""); err == nil {
				a.say("%s: %s.", user, user.Standing())
			}
			return err
		}}}
}
