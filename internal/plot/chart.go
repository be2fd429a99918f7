package plot

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Chart is a title, a line under it, some panels side by side, and their one legend.
type Chart struct {
	Title, Note string
	Panels      []Panel
}

// Panel is Lines, Bars or Lanes.
type Panel interface {
	// build fills a plot, and names its parts in the legend.
	build(*plot.Plot, *legend)
	height() vg.Length
}

// In points.
const (
	panelWidth, narrowPanelWidth = 500, 270
	headingHeight, chartMargin   = 44, 12
	titleSize, labelSize         = 13, 9.5
	pixelsPerInch                = 144
	// longestLabel is in characters.
	longestLabel = 48
)

var (
	// palette is Okabe and Ito's, which the colour-blind can tell apart, and three more.
	palette = []color.Color{
		color.RGBA{0, 114, 178, 255}, color.RGBA{213, 94, 0, 255}, color.RGBA{0, 158, 115, 255}, color.RGBA{204, 121, 167, 255},
		color.RGBA{230, 159, 0, 255}, color.RGBA{86, 180, 233, 255}, color.RGBA{60, 60, 60, 255}, color.RGBA{120, 70, 160, 255},
		color.RGBA{140, 100, 50, 255}, color.RGBA{150, 160, 30, 255},
	}
	faint, dim = color.Gray{225}, color.Gray{95}
)

func colour(i int) color.Color { return palette[i%len(palette)] }

func style(size vg.Length, c color.Color) text.Style {
	return text.Style{Color: c, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}

// label keeps a user's text to one line of at most so many characters.
func label(text string, longest int) string {
	runes := []rune(text)
	for i, r := range runes {
		if !unicode.IsGraphic(r) {
			runes[i] = ' '
		}
	}
	if len(runes) > longest {
		return string(runes[:longest/2]) + "…" + string(runes[len(runes)-longest/2:])
	}
	return string(runes)
}

// legend names each thing once, however many panels have it.
type legend struct {
	plot.Legend
	named map[string]bool
}

func (l *legend) name(name string, marks ...plot.Thumbnailer) {
	if name != "" && !l.named[name] {
		l.named[name] = true
		l.Add(label(name, longestLabel), marks...)
	}
}

type surface interface {
	vg.CanvasSizer
	io.WriterTo
}

// pdf gives the canvas its text in the encoding of its fonts.
type pdf struct{ *vgpdf.Canvas }

func (p pdf) FillString(face font.Face, at vg.Point, text string) {
	text, _ = encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(text)
	p.Canvas.FillString(face, at, strings.ReplaceAll(text, "\x1a", "?"))
}

var surfaces = map[string]func(w, h vg.Length) surface{
	".pdf": func(w, h vg.Length) surface { return pdf{vgpdf.New(w, h)} },
	".svg": func(w, h vg.Length) surface { return vgsvg.New(w, h) },
	".png": func(w, h vg.Length) surface {
		return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(w, h), vgimg.UseDPI(pixelsPerInch))}
	},
}

// CheckName refuses a file name whose extension is no format.
func CheckName(path string) error {
	if surfaces[strings.ToLower(filepath.Ext(path))] == nil {
		return fmt.Errorf("%s must end in .pdf, .png or .svg", path)
	}
	return nil
}

// Save writes the chart, which has a panel, in the format that the path's extension names.
func (c Chart) Save(path string) error {
	if err := CheckName(path); err != nil {
		return err
	}
	key := &legend{plot.NewLegend(), map[string]bool{}}
	key.TextStyle, key.Top, key.Left, key.Padding = style(labelSize, color.Black), true, true, 4
	var plots []*plot.Plot
	for _, panel := range c.Panels {
		plots = append(plots, newPlot())
		panel.build(plots[len(plots)-1], key)
	}
	across, each := min(len(plots), 3), vg.Length(panelWidth)
	if across > 1 {
		each = narrowPanelWidth
	}
	down, keySize := (len(plots)+across-1)/across, key.Rectangle(draw.Canvas{}).Size()
	keyWidth := keySize.X + 2*chartMargin
	title, note := label(c.Title, 100), label(c.Note, 200)
	width := max(vg.Length(across)*each+keyWidth, style(titleSize, dim).Width(title), style(labelSize, dim).Width(note)) + 2*chartMargin
	height := max(vg.Length(down)*c.Panels[0].height(), keySize.Y) + headingHeight + 2*chartMargin

	s := surfaces[strings.ToLower(filepath.Ext(path))](width, height)
	whole := draw.New(s)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	whole.FillText(style(titleSize, color.Black), vg.Point{X: chartMargin, Y: height - chartMargin - titleSize}, title)
	whole.FillText(style(labelSize, dim), vg.Point{X: chartMargin, Y: height - chartMargin - titleSize - 1.6*labelSize}, note)
	body := draw.Crop(whole, chartMargin, -chartMargin, chartMargin, -chartMargin-headingHeight)
	tiles := draw.Tiles{Cols: across, Rows: down, PadX: chartMargin, PadY: chartMargin}
	for i, p := range plots {
		p.Draw(tiles.At(draw.Crop(body, 0, -keyWidth, 0, 0), i%across, i/across))
	}
	key.Draw(draw.Crop(body, body.Size().X-keyWidth+1.5*chartMargin, 0, 0, 0))

	var file bytes.Buffer
	if _, err := s.WriteTo(&file); err != nil {
		return fmt.Errorf("drawing %s: %w", path, err)
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}

func newPlot() *plot.Plot {
	p := plot.New()
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = style(labelSize+1, dim).Font, style(labelSize, dim).Font
		axis.Label.Padding, axis.Padding = 5, 0
	}
	return p
}
