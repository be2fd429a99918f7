package discordtest

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// spec holds the schema of each route's body, from Discord's OpenAPI file. A
// multipart body's payload_json has the schema of the JSON body.
type spec struct {
	bodies map[Route]*jsonschema.Schema
}

// loadSpec returns nil if no file is named.
var loadSpec = sync.OnceValues(func() (*spec, error) {
	path := os.Getenv("WARPCUP_DISCORD_SPEC")
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	const name = "urn:discord:openapi"
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(name, document); err != nil {
		return nil, err
	}
	s := &spec{bodies: map[Route]*jsonschema.Schema{}}
	for route := range handlers {
		method, path, _ := strings.Cut(string(route), " ")
		pointer := "/paths/" + url.PathEscape(strings.ReplaceAll(path, "/", "~1")) + "/" + strings.ToLower(method)
		if method == http.MethodGet {
			// There is no body, but the route must exist.
			pointer += "/responses/200/content/application~1json/schema"
		} else {
			pointer += "/requestBody/content/application~1json/schema"
		}
		if s.bodies[route], err = compiler.Compile(name + "#" + pointer); err != nil {
			return nil, fmt.Errorf("%s: %w", route, err)
		}
	}
	return s, nil
})

// permissionString is a string in Discord's documentation, which rules, and a number in the file.
var permissionString = regexp.MustCompile(`("default_member_permissions":)"(\d+)"`)

func (s *spec) check(r *request) error {
	if s == nil || r.Method == http.MethodGet {
		return nil
	}
	body, err := jsonschema.UnmarshalJSON(bytes.NewReader(permissionString.ReplaceAll(r.payload, []byte("$1$2"))))
	if err == nil {
		err = s.bodies[r.route].Validate(body)
	}
	if err != nil {
		return fmt.Errorf("against the OpenAPI file: %w", err)
	}
	return nil
}
