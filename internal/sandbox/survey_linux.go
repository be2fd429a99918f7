package sandbox

import (
	"errors"
	"fmt"
	"strings"

	seccomp "github.com/elastic/go-seccomp-bpf"
)

// Survey says which layers the host has.
func Survey() []Offer {
	_, noLandlock := landlockABI()
	var noSeccomp error
	if !seccomp.Supported() {
		noSeccomp = errors.New("the kernel has no system call filters")
	}
	return []Offer{
		{Namespaces, tryNamespaces(), "allow user namespaces: on Ubuntu 24.04, sysctl kernel.apparmor_restrict_unprivileged_userns=0; " +
			"elsewhere, raise user.max_user_namespaces; a container has them only if privileged, and does well with Landlock and seccomp"},
		{Landlock, noLandlock, "run Linux 5.13 or newer with landlock in its lsm= boot option, and in a container Docker 23 or newer; " +
			"gVisor has none"},
		{Seccomp, noSeccomp, "run a kernel that is built with CONFIG_SECCOMP_FILTER"},
		{Layer: Limits},
	}
}

// tryNamespaces goes the whole way, since some hosts make namespaces and then refuse to mount in them.
func tryNamespaces() error {
	cmd, err := Sandbox{Namespaces}.command(order{Policy: Policy{ScratchFileBytes: 1 << 20}})
	if err != nil {
		return err
	}
	cmd.Env = []string{}
	output, err := cmd.CombinedOutput()
	if err != nil && len(output) > 0 {
		return errors.New(strings.TrimSpace(string(output)))
	} else if err != nil {
		return fmt.Errorf("the kernel makes none: %w", errors.Unwrap(err))
	}
	return nil
}
