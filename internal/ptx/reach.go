package ptx

// StaticShared returns the bytes of static shared memory that a kernel uses.
func (m *Module) StaticShared(f *Function) int64 {
	var bytes int64
	for _, v := range m.Uses(f, Shared) {
		if !v.Extern {
			bytes = v.Place(bytes) + v.Bytes()
		}
	}
	return bytes
}

// Reach returns f and then the functions that it may call, in order of first use.
func (m *Module) Reach(f *Function) []*Function {
	reached := []*Function{f}
	seen := map[*Function]bool{f: true}
	pointed := m.Pointed
	for i := 0; i < len(reached); i++ {
		add := func(callee *Function) {
			if !seen[callee] {
				seen[callee] = true
				reached = append(reached, callee)
			}
		}
		reached[i].eachName(func(in *Instruction, name string) {
			if callee := m.functions[name]; callee != nil && !callee.Kernel && in.Variable(name) == nil {
				add(callee)
			}
		})
		for indirect := reached[i].callsIndirectly(); indirect && len(pointed) > 0; pointed = pointed[1:] {
			add(pointed[0])
		}
	}
	return reached
}

// Uses returns the variables of a space that f or a function that it calls
// names, in order of first use.
func (m *Module) Uses(f *Function, space Space) []*Variable {
	var used []*Variable
	seen := map[*Variable]bool{}
	for _, reached := range m.Reach(f) {
		reached.eachName(func(in *Instruction, name string) {
			if v := in.Variable(name); v != nil && v.Space == space && !seen[v] {
				seen[v] = true
				used = append(used, v)
			}
		})
	}
	return used
}

// SynchronisesGrid reports whether a kernel reads the registers in which a
// cooperative launch puts the address of the grid's barrier.
func (m *Module) SynchronisesGrid(f *Function) bool {
	reads := false
	for _, reached := range m.Reach(f) {
		reached.eachName(func(_ *Instruction, name string) { reads = reads || name == "%envreg1" || name == "%envreg2" })
	}
	return reads
}

func (f *Function) eachName(visit func(*Instruction, string)) {
	for i := range f.Body {
		eachName(f.Body[i].Operands, func(name string) { visit(&f.Body[i], name) })
	}
}

func eachName(operands []Operand, visit func(string)) {
	for _, o := range operands {
		if o.Name != "" {
			visit(o.Name)
		}
		eachName(o.Elements, visit)
	}
}
