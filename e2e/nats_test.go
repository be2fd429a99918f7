package e2e

import (
	"fmt"

	nats "github.com/nats-io/nats-server/v2/server"
)

// runNATS makes the process a NATS server, until it is killed.
func runNATS(config string) {
	options := must(nats.ProcessConfigFile(config))
	options.NoLog = true
	node := must(nats.NewServer(options))
	if node.Start(); node.ReadyForConnections(patience) {
		fmt.Println("ready")
	}
	node.WaitForShutdown()
}
