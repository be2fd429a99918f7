package api

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// reply is an answer that is JSON alone.
type reply[T any] struct{ Body T }

// download is an answer that is not JSON of ours.
type download struct {
	Type        string `header:"Content-Type" hidden:"true"`
	Disposition string `header:"Content-Disposition" hidden:"true"`
	Body        []byte
}

func attachment(mediaType, file string, text []byte) *download {
	return &download{mediaType + "; charset=utf-8", mime.FormatMediaType("attachment", map[string]string{"filename": file}), text}
}

func downloadOf(mediaType string) map[string]*huma.Response {
	return map[string]*huma.Response{"200": {Content: map[string]*huma.MediaType{mediaType: {Schema: &huma.Schema{}}}}}
}

func schemaOf[T any](s *server) *huma.Schema {
	return s.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}

// named is a request for the challenge or the round in its path.
type named struct {
	Name string `path:"name"`
}

// route adds an operation, which is a GET unless it says otherwise.
func route[I, O any](s *server, who access, op huma.Operation, handle func(context.Context, caller, *I) (*O, error)) {
	op.Method, op.Path = cmp.Or(op.Method, http.MethodGet), prefix+op.Path
	op.Security, op.Middlewares = who.security(), huma.Middlewares{s.authenticate(who)}
	op.Errors = append(op.Errors,
		http.StatusBadRequest, http.StatusUnauthorized, http.StatusUnprocessableEntity, http.StatusServiceUnavailable)
	if strings.Contains(op.Path, "{") {
		op.Errors = append(op.Errors, http.StatusNotFound)
	}
	huma.Register(s.API, op, func(ctx context.Context, in *I) (*O, error) {
		out, err := handle(ctx, ctx.Value(callerKey{}).(caller), in)
		if err != nil {
			return nil, s.problemOf(ctx, op.OperationID, err)
		}
		return out, nil
	})
}
