//go:build unix

package e2e

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/depthtest"
	"github.com/warpcup/warpcup/internal/discord/discordtest"
	"github.com/warpcup/warpcup/internal/store/pgtest"
)

// natsCluster is three processes, with the accounts of deploy/nats.conf.
type natsCluster struct {
	t         *testing.T
	addresses []string
	setups    []setup
	nodes     []*server
}

func startNATS(t *testing.T) *natsCluster {
	n := &natsCluster{t: t}
	var routes []string
	for range 3 {
		n.addresses = append(n.addresses, fmt.Sprint("127.0.0.1:", pgtest.FreePort(t)))
		routes = append(routes, fmt.Sprint("127.0.0.1:", pgtest.FreePort(t)))
	}
	for i, address := range n.addresses {
		file := filepath.Join(t.TempDir(), "nats.conf")
		config := fmt.Sprintf("%s\nlisten: %q\ncluster { name: cup, listen: %q, routes: [\"nats://%s\"] }\n",
			read(t, "../deploy/nats.conf"), address, routes[i], strings.Join(routes, `", "nats://`))
		must(0, os.WriteFile(file, []byte(config), 0o600))
		env := []string{asNATS + "=" + file, "SERVER_PASSWORD=" + pgtest.Password, "LAB_PASSWORD=" + pgtest.Password}
		n.setups, n.nodes = append(n.setups, setup{env: env}), append(n.nodes, nil)
		n.start(i)
	}
	return n
}

func (n *natsCluster) start(node int) {
	n.nodes[node] = n.setups[node].spawn(n.t)
	n.nodes[node].await("ready")
}

// url names one node, from which a client learns of the others.
func (n *natsCluster) url(user string, node int) string {
	return "nats://" + user + ":" + pgtest.Password + "@" + n.addresses[node]
}

// leaderOf waits until exactly one leads.
func (c *crowd) leaderOf(servers []*server) (leader int) {
	c.t.Helper()
	c.until("one leader", func() bool {
		leads := func(s *server) bool { return strings.Contains(s.get("/metrics"), "\nwarpcup_leads 1") }
		leader = slices.IndexFunc(servers, leads)
		return leader >= 0 && !slices.ContainsFunc(servers[leader+1:], leads)
	})
	return leader
}

// watch returns a wait for words in a live page.
func (s *server) watch(path string) (await func(words string)) {
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	s.t.Cleanup(cancel)
	request := must(http.NewRequestWithContext(ctx, http.MethodGet, s.site+"/live"+path, nil))
	response := must(http.DefaultClient.Do(request)) //nolint:bodyclose // The wait closes it.
	lines := bufio.NewScanner(response.Body)
	return func(words string) {
		s.t.Helper()
		defer response.Body.Close()
		for !strings.Contains(lines.Text(), words) {
			if !lines.Scan() {
				s.t.Fatalf("%s never shows %q: %v", path, words, lines.Err())
			}
		}
	}
}

func (c *crowd) twoServers(nats *natsCluster) (sites []setup, servers []*server) {
	for node := range 2 {
		site := c.site("--nats", nats.url("server", node), "--data", c.t.TempDir())
		sites, servers = append(sites, site), append(servers, site.start(c.t))
	}
	return sites, servers
}

func TestTwoServersAreOneCompetitionWithOneBot(t *testing.T) {
	depthtest.NeedFull(t)
	t.Parallel()
	c, nats, discord := newCrowd(t, pgtest.Database(t)), startNATS(t), discordtest.New(t)
	c.discord = discord
	// No term runs out in this test, however busy the machine.
	c.env = append(c.env, "WARPCUP_LEASE_TIME=20s", "WARPCUP_DISCORD_SERVER_ID="+discordtest.ServerID)
	_, servers := c.twoServers(nats)
	want(t, servers[0].text(), "Discord: connected")
	want(t, servers[1].text(), "another server gives out the jobs")
	c.organise(func(ctx context.Context, cup *contest.Contest) {
		must(0, cup.SetDiscord(ctx, operator, func(d *contest.DiscordSettings) { d.Channel = discordtest.NewsChannel.ID }))
	})
	boards := []func(string){servers[0].watch("/challenges/vector-add"), servers[1].watch("/challenges/vector-add")}
	status := servers[1].watch("/status")
	c.worker("--nats", nats.url("lab", 2))
	status("Idle")
	if c.post(servers[1].site, "first", 7, 32) != http.StatusCreated {
		t.Fatal("the server that does not lead takes no submission")
	}
	for _, await := range boards {
		await(">user7<")
	}
	see(t, discord.News(1)[0], "^New leader", "user7")
	if logins := discord.Logins(); logins != 1 {
		t.Errorf("the bot has logged in %d times", logins)
	}

	servers[0].stop()
	servers[1].await("Discord: connected")
	i := submit(discord, first, "vector-add.ptx", string(c.source), discordtest.Text("local_size", "1"))
	see(t, outcome(i), "^Accepted")
	discord.Posts(1)
	c.organise(func(ctx context.Context, cup *contest.Contest) {
		must(cup.Verify(ctx, operator, must(cup.FindUser(ctx, operator, first.ID, false)).ID, ""))
	})
	c.check(servers[1])
	servers[1].stop(i)
	if news := discord.News(1); len(news) != 1 || discord.Logins() != 2 {
		t.Errorf("after %d logins the announcements are %v", discord.Logins(), news)
	}
}

func TestAClusterOutlastsTheLossOfEachOfItsParts(t *testing.T) {
	depthtest.NeedFull(t)
	t.Parallel()
	postgres := pgtest.Start(t)
	c, nats := newCrowd(t, postgres.URL), startNATS(t)
	sites, servers := c.twoServers(nats)
	for _, w := range []*server{c.worker("--server", servers[1].site), c.worker("--nats", nats.url("lab", 0))} {
		w.await("ready for jobs")
	}
	// Each fault meets a full queue, and is followed by more verdicts than were waiting then.
	through := func(fault func()) {
		t.Helper()
		before := c.count()
		sent := c.send(100)
		c.await(before + 20)
		fault()
		sent()
	}
	through(func() { nats.nodes[0].kill() })
	through(func() {
		nats.nodes[1].kill()
		nats.nodes[2].kill()
		for node := range nats.nodes {
			nats.start(node)
		}
	})
	through(func() {
		postgres.Crash()
		c.until("the health check to fail", func() bool { return servers[0].status("/healthz") == http.StatusServiceUnavailable })
		postgres.Restart()
	})
	through(func() {
		leader := c.leaderOf(servers)
		servers[leader].kill()
		servers[leader] = sites[leader].start(t)
	})
	through(func() {
		leader := c.leaderOf(servers)
		servers[leader].signal(syscall.SIGSTOP)
		c.leaderOf([]*server{servers[1-leader]})
		servers[leader].signal(syscall.SIGCONT)
	})
	c.leaderOf(servers)
	c.check(servers...)
}
