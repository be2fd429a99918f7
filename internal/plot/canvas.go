// Package plot draws pictures: the map of a wrong output, and charts as PDF, PNG or SVG.
package plot

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// In pixels. Discord shows a picture at about half its size, so the text is large.
const textSize, lineHeight = 22, 32

var paper, ink = color.RGBA{0xff, 0xff, 0xff, 0xff}, color.RGBA{0x1f, 0x23, 0x28, 0xff}

// canvas is a sheet that is cut down to what was drawn on it.
type canvas struct {
	sheet *image.RGBA
	face  font.Face
	used  image.Rectangle
}

func newCanvas(width, height int) (*canvas, error) {
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, fmt.Errorf("reading the font: %w", err)
	}
	c := &canvas{sheet: image.NewRGBA(image.Rect(0, 0, width, height))}
	draw.Draw(c.sheet, c.sheet.Rect, image.NewUniform(paper), image.Point{}, draw.Src)
	c.face, err = opentype.NewFace(typeface, &opentype.FaceOptions{Size: textSize, DPI: 72, Hinting: font.HintingFull})
	return c, err
}

func (c *canvas) fill(area image.Rectangle, colour color.Color) {
	draw.Draw(c.sheet, area, image.NewUniform(colour), image.Point{}, draw.Src)
	c.used = c.used.Union(area)
}

func (c *canvas) width(text string) int { return font.MeasureString(c.face, text).Ceil() }

// write puts a line of text with its top left corner at a point.
func (c *canvas) write(x, y int, text string) {
	pen := font.Drawer{Dst: c.sheet, Src: image.NewUniform(ink), Face: c.face, Dot: fixed.P(x, y+textSize)}
	pen.DrawString(text)
	c.used = c.used.Union(image.Rect(x, y, x+c.width(text), y+lineHeight))
}

func (c *canvas) encode(margin int) ([]byte, error) {
	var file bytes.Buffer
	err := png.Encode(&file, c.sheet.SubImage(c.used.Inset(-margin)))
	return file.Bytes(), err
}
