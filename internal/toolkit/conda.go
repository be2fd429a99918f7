package toolkit

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

func installWithConda(ctx context.Context, conda string, release Release, folder string) error {
	platform := "_linux-64"
	if runtime.GOARCH == "arm64" {
		platform = "_linux-aarch64"
	}
	cmd := exec.CommandContext(ctx, conda, "create", "--yes", "--quiet", "--prefix", folder,
		"--override-channels", "--channel", "conda-forge",
		fmt.Sprintf("cuda-version=%d.%d", release.Major, release.Minor),
		"cuda-nvrtc", "cuda-nvcc-tools", "cuda-nvvm-impl", "cuda-nvdisasm", "cuda-cupti",
		"cuda-nvcc-dev"+platform, "cuda-cudart-dev"+platform, "cuda-cudart-static"+platform,
		"cuda-cccl"+platform, "cuda-crt-dev"+platform)
	cmd.WaitDelay = time.Second
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", filepath.Base(conda), err, strings.TrimSpace(string(output)))
	}
	return nil
}
