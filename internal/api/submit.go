package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/report"
)

const fileType, formType = "application/octet-stream", "application/x-www-form-urlencoded"

// upload is a file, as the request's whole body, with the options that describe it.
type upload struct {
	Key        string `header:"Idempotency-Key" doc:"Up to 200 bytes that are new for each entry. Repeats with it make no other submission."`
	File       string `query:"file" default:"entry" example:"matmul.cu" doc:"The file's name. With no extension, it may be CUDA or PTX."`
	Challenge  string `query:"challenge" doc:"The default is the one named like the file or the kernel, or else matmul."`
	Name       string `query:"name" doc:"The kernel. The default is the one named like the file, or else the only one."`
	Block      string `query:"block" example:"16,16" doc:"The threads of a block."`
	Grid       string `query:"grid" example:"cdiv(n,16),cdiv(m,16)" doc:"The blocks of the grid."`
	Shared     string `query:"shared" doc:"The bytes of dynamic shared memory."`
	TransposeA choice `query:"transpose_a" doc:"Give the kernel A transposed in memory."`
	TransposeB choice `query:"transpose_b" doc:"Give the kernel B transposed in memory."`
	Test       bool   `query:"test" doc:"Check, explain and time it, and never rank it."`

	request *http.Request
}

// Resolve is for huma. The body is left unread, so that a long one can be refused by its stated length.
func (u *upload) Resolve(ctx huma.Context) []error {
	u.request, _ = humago.Unwrap(ctx)
	return nil
}

// choice is a boolean that may be left out, and then leaves the file's comment in force.
type choice struct {
	value bool
	given *bool
}

// Schema is for huma.
func (choice) Schema(huma.Registry) *huma.Schema { return &huma.Schema{Type: huma.TypeBoolean} }

// Receiver is for huma.
func (c *choice) Receiver() reflect.Value { return reflect.ValueOf(&c.value).Elem() }

// OnParamSet is for huma.
func (c *choice) OnParamSet(isSet bool, _ any) {
	if isSet {
		c.given = &c.value
	}
}

type receipt struct {
	Status   int
	Location string `header:"Location"`
	Body     Details
}

func (s *server) routeSubmit() {
	details := map[string]*huma.MediaType{"application/json": {Schema: schemaOf[Details](s)}}
	route(s, users, huma.Operation{
		OperationID: "submit", Method: http.MethodPost, Path: "/submissions", Summary: "Submit a .cu or .ptx file",
		Description: "Options win over the file's \"// warpcup:\" comment. The answer comes once the submission is stored for good.",
		RequestBody: &huma.RequestBody{
			Required: true, Description: "The file, byte for byte as it was saved.",
			Content: map[string]*huma.MediaType{fileType: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}},
		},
		DefaultStatus: http.StatusCreated,
		Responses: map[string]*huma.Response{
			"200": {Description: "An earlier request with this key has made it.", Content: details},
			"429": {
				Description: "The caller is at one of their limits, and nothing is stored.",
				Headers:     map[string]*huma.Header{"Retry-After": {Description: "In seconds.", Schema: &huma.Schema{Type: huma.TypeInteger}}},
				Content:     map[string]*huma.MediaType{problemType: {Schema: schemaOf[Problem](s)}},
			},
		},
		Errors: []int{http.StatusForbidden, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType},
	}, s.submit)
}

func (s *server) submit(ctx context.Context, c caller, in *upload) (*receipt, error) {
	r := contest.Request{From: c.Identity, Key: in.Key, File: in.File, Test: in.Test, Options: entry.Options{
		Challenge: in.Challenge, Name: in.Name, Block: in.Block, Grid: in.Grid, Shared: in.Shared,
		TransposeA: in.TransposeA.given, TransposeB: in.TransposeB.given,
	}}
	var err error
	if r.Data, err = s.readFile(in.request); err != nil {
		return nil, s.rejected(ctx, r, http.StatusRequestEntityTooLarge, err)
	}
	d, duplicate, err := s.contest.SubmitAndShow(ctx, r)
	if err != nil {
		return nil, s.rejected(ctx, r, http.StatusUnprocessableEntity, err)
	}
	out := &receipt{http.StatusCreated, fmt.Sprintf("%s/submissions/%d", prefix, d.ID), detailsOf(d)}
	if duplicate {
		out.Status = http.StatusOK
	}
	return out, nil
}

// readFile reads nothing of a file that is said to be too long, and of another at most one byte past the limit.
func (s *server) readFile(r *http.Request) ([]byte, error) {
	// Either would be compiled, wrapping and all. Other types are what clients send when told none.
	kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if kind == "application/json" || kind == "multipart/form-data" {
		return nil, notTheFile(kind)
	}
	if err := s.contest.CheckSize(r.ContentLength); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(r.Body, s.contest.MaxSourceBytes()+1))
	if err != nil {
		return nil, problem(http.StatusBadRequest, "the file did not arrive whole, and nothing was submitted; send it again")
	}
	if err := s.contest.CheckSize(int64(len(data))); err != nil {
		return data, err
	}
	// A comment or a directive would swallow all that follows it.
	if kind == formType && !bytes.ContainsAny(data, "\r\n") && (bytes.Contains(data, []byte("//")) || bytes.Contains(data, []byte("#"))) {
		return nil, notTheFile("one line, as curl -d makes of it")
	}
	return data, nil
}

func notTheFile(what string) *Problem {
	return problem(http.StatusUnsupportedMediaType, "the body must be the file itself, and not "+what+
		"; send it as "+fileType+" with its options in the query, as with curl --data-binary @matmul.cu")
}

// rejected gives an entry's own fault the fields that the judge would report it with. Any other error stays as it is.
func (s *server) rejected(ctx context.Context, r contest.Request, status int, cause error) error {
	rejection, ok := errors.AsType[*report.Rejection](cause)
	if !ok {
		return cause
	}
	open, err1 := s.contest.Challenges(ctx, r.From, "")
	settings, err2 := s.contest.Settings(ctx)
	// However far it gets, it has what is known of the file.
	e, _, _ := entry.Read(r.File, r.Data, r.Options, open, s.contest.MaxSourceBytes())
	p := problem(status, rejection.Error())
	p.Verdict, p.Findings, p.File, p.Device = rejection.Verdict, rejection.Findings, e.File, settings.Device
	p.Challenge = cmp.Or(e.Options.Challenge, r.Options.Challenge, challenge.Default)
	return cmp.Or[error](errors.Join(err1, err2), p)
}
