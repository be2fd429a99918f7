package web

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/warpcup/warpcup/internal/challenge"
	"github.com/warpcup/warpcup/internal/contest"
	"github.com/warpcup/warpcup/internal/entry"
	"github.com/warpcup/warpcup/internal/job"
	"github.com/warpcup/warpcup/internal/plaintext"
)

// pastedName is that of a source which came with none.
const pastedName = "entry.cu"

type submitView struct {
	Challenges challenge.Catalog
	Key        string
	MaxBytes   int64
	// TooLarge is the refusal of a larger file, for the script to show.
	TooLarge error
	Paused   string
	// SignedOut says that the form comes back for want of a session.
	SignedOut bool
}

func submitPage(v *visit) (page, error) {
	view := submitView{Key: rand.Text(), MaxBytes: v.contest.MaxSourceBytes(), SignedOut: is[contest.Unknown](v.problem)}
	view.TooLarge = v.contest.CheckSize(view.MaxBytes + 1)
	if v.problem == nil {
		if err := v.fillEntryForm(); err != nil {
			return page{}, err
		}
	}
	challenges, err1 := v.contest.Challenges(v.ctx, v.caller, "")
	settings, err2 := v.contest.Settings(v.ctx)
	view.Challenges, view.Paused = challenges, settings.Paused
	if v.problem != nil {
		// Even with the database lost, the form comes back with its source.
		view.Key = cmp.Or(v.form.Get("key"), view.Key)
		return page{"submit", view}, nil //nolint:nilerr // The page shows the problem.
	}
	return page{"submit", view}, errors.Join(err1, err2)
}

// fillEntryForm starts from an earlier submission, or from a challenge's starter file.
func (v *visit) fillEntryForm() error {
	if from := v.number("from"); from != 0 {
		d, err := v.contest.Details(v.ctx, v.caller, job.ID(from))
		if err != nil {
			return err
		} else if d.Entry == nil {
			return contest.Forbidden(d.Withheld)
		}
		v.form.Set("source", d.Entry.Source)
		v.form.Set("file", d.File)
		v.fillOptions(d.Entry)
		v.form.Set("challenge", d.Challenge)
	} else if name := v.query("challenge"); name != "" {
		ch, err := v.contest.Challenge(v.ctx, v.caller, name)
		if err != nil {
			return err
		}
		v.form.Set("source", ch.Starter)
		v.form.Set("file", ch.Name+".cu")
		v.form.Set("challenge", ch.Name)
	}
	return nil
}

// optionFields pairs the form's fields with an entry's options.
func optionFields(o *entry.Options) (texts map[string]*string, flags map[string]**bool) {
	return map[string]*string{"challenge": &o.Challenge, "kernel": &o.Name, "block": &o.Block, "grid": &o.Grid, "shared": &o.Shared},
		map[string]**bool{"transpose_a": &o.TransposeA, "transpose_b": &o.TransposeB}
}

// fillOptions leaves out what the source's own comment gives, or else editing that would change nothing.
func (v *visit) fillOptions(e *entry.Entry) {
	// Options are read before the challenge is looked for, so that it needs no catalog.
	commented, _, _ := entry.Read(e.File, []byte(e.Source), entry.Options{}, nil, int64(len(e.Source)))
	own := typed(commented.Options)
	for name, value := range typed(e.Options) {
		if value[0] != own.Get(name) {
			v.form[name] = value
		}
	}
}

func typed(o entry.Options) url.Values {
	form := url.Values{}
	texts, flags := optionFields(&o)
	for name, text := range texts {
		form.Set(name, *text)
	}
	for name, flag := range flags {
		if *flag != nil {
			form.Set(name, strconv.FormatBool(**flag))
		}
	}
	return form
}

func (v *visit) typedOptions() (o entry.Options) {
	texts, flags := optionFields(&o)
	for name, text := range texts {
		*text = strings.TrimSpace(v.form.Get(name))
	}
	for name, flag := range flags {
		if value, err := strconv.ParseBool(v.form.Get(name)); err == nil {
			*flag = &value
		}
	}
	return o
}

func submit(v *visit) error {
	data, err := v.readEntryForm()
	if err := cmp.Or(v.identify(), err); err != nil {
		return err
	}
	if err := v.contest.CheckSize(int64(len(data))); err != nil {
		return tooLarge{err}
	}
	if v.session == "" {
		return contest.Unknown("you have been signed out; sign in in another tab, and then send this form again")
	}
	r := contest.Request{
		From: v.caller, File: cmp.Or(strings.TrimSpace(v.form.Get("file")), pastedName), Data: data,
		Options: v.typedOptions(), Test: v.form.Has("test"),
	}
	// A form that is sent twice makes one submission, and one that is edited after going back makes another.
	if key := v.form.Get("key"); key != "" {
		r.Key = fmt.Sprintf("web %d %s", v.me.ID, digest(v.form.Encode()+string(data)))
	}
	receipt, err := v.contest.Submit(v.ctx, r)
	if err != nil {
		return err
	}
	return v.redirect(fmt.Sprintf("/submissions/%d", receipt.ID))
}

// readEntryForm returns the uploaded file, or else the pasted source. It stops at the first byte
// past the limit, and the page has its options first so that they are kept even then.
func (v *visit) readEntryForm() ([]byte, error) {
	limit := v.contest.MaxSourceBytes()
	// A browser doubles a pasted line's end.
	pasteLimit := 2 * limit
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, pasteLimit+limit+maxFormBytes)
	parts, err := v.r.MultipartReader()
	if err != nil {
		return nil, errMangled
	}
	var data []byte
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a form that is cut short gives a wrapped one
			return data, nil
		} else if err != nil {
			return nil, errMangled
		}
		name, uploaded, most := part.FormName(), part.FileName() != "", pasteLimit
		if uploaded {
			most = limit
		}
		value, err := io.ReadAll(io.LimitReader(part, most+1))
		switch {
		case int64(len(value)) > most || is[*http.MaxBytesError](err):
			return nil, tooLarge{v.contest.CheckSize(limit + 1)}
		case err != nil:
			return nil, errMangled
		case uploaded:
			data = value
			v.form.Set("file", part.FileName())
			if text, isText := plaintext.Decode(value); isText {
				v.form.Set("source", text)
			}
		case name == "source":
			v.form.Set(name, strings.ReplaceAll(string(value), "\r\n", "\n"))
			data = []byte(v.form.Get(name))
		default:
			v.form.Set(name, string(value))
		}
	}
}
