package web

import (
	"fmt"
	"net/http"

	"github.com/warpcup/warpcup/internal/contest"
)

func statusPage(v *visit) (page, error) {
	service, err := v.contest.Service(v.ctx, v.caller)
	return page{"status", service}, err
}

// health says whether this server can take submissions in, which is what a load balancer asks.
func health(v *visit) error {
	select {
	case <-v.cfg.Stopping:
		return v.unhealthy("the server is stopping")
	default:
	}
	if err := v.contest.Check(v.ctx); err != nil {
		v.cfg.Log.Error("the health check failed", "error", err)
		return v.unhealthy("the database does not answer, or takes no writes")
	}
	fmt.Fprintln(v.w, "ok")
	return nil
}

// judgingHealth says whether what waits will be judged, which is what an alarm asks.
func judgingHealth(v *visit) error {
	if service, err := v.contest.Service(v.ctx, contest.Identity{}); err == nil && service.Trouble() != "" {
		return v.unhealthy(service.Trouble())
	}
	return health(v)
}

func (v *visit) unhealthy(why string) error {
	http.Error(v.w, why, http.StatusServiceUnavailable)
	return nil
}
