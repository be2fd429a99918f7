// Package challenges embeds the built-in challenges, one folder each.
package challenges

import "embed"

// Files holds the folders, for challenge.Load.
//
//go:embed */*
var Files embed.FS
