// Package queue carries jobs to workers, and their outcomes back, over NATS.
//
// Every server has a Hub: a NATS server inside the process, which workers reach
// by WebSocket on the site's port, and which passes their calls on to an external
// cluster if there is one. The server that leads has the Broker, which answers
// them. It holds the waiting orders and the leases in memory alone, since the
// database has all that is needed to make them again.
//
// A worker named NAME may publish to warpcup.from.NAME and subscribe to
// warpcup.to.NAME.>, and nothing else. Each of its messages is a call, in JSON:
//
//	beat      says what the worker is, and renews the leases whose tickets it lists
//	take      waits a few seconds for a job, which comes with a new ticket
//	withdraw  ends a take whose answer is no longer read
//	progress  says how far a ticket's job has come
//	release   gives a ticket's job back untried
//	outcome   ends a ticket's job, and is answered once that is in the database
//	gone      is the hub's, for a process whose token has been revoked
//
// Servers tell one another of changes on warpcup.events.SERVER.
package queue
