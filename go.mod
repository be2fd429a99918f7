module github.com/warpcup/warpcup

go 1.26.0
