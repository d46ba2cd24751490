package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"unblend/algo/kind"
	"unblend/algo/separate"
	"unblend/algo/spectrum"
)

// generateTypes writes the TypeScript equivalents of Go's options and results, and the tables of methods and kinds.
//
// Every exported struct with JSON tags in a package of algo, other than the internal ones, is translated, with the types that it
// names. A string type with constants becomes a union. A "//ts:name X" line in a type's comment renames it.
// A field tagged union:"a b" makes a tagged union, whose other fields say for:"a" which members have them.
// In a member, only a field tagged omitzero is optional.
// A field tagged ts:"package.Name" has that type, which Go could not name without an import cycle.
func generateTypes() error {
	t := &translator{types: map[string]goType{}, values: map[string][]string{}, written: map[string]string{}}
	paths, _ := filepath.Glob("algo/*/*.go")
	nested, _ := filepath.Glob("algo/*/*/*.go")
	for _, path := range slices.Concat(paths, nested) {
		if !strings.HasSuffix(path, "_test.go") && !strings.Contains(filepath.ToSlash(path), "/internal/") {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			if err != nil {
				return err
			}
			t.collect(file)
		}
	}
	for _, method := range separate.Methods {
		t.values["separate.MethodName"] = append(t.values["separate.MethodName"], strconv.Quote(string(method.Name)))
	}
	for _, key := range slices.Sorted(maps.Keys(t.types)) {
		if s, ok := t.types[key].spec.Type.(*ast.StructType); ok && slices.ContainsFunc(s.Fields.List, isSerialised) {
			t.declare(key)
		}
	}
	return cmp.Or(t.err,
		writeFile(generatedDir+"/types.ts", []byte(generatedHeader+t.out.String())),
		writeTable("methods", "Method", "Every method of separation.", separate.Methods),
		writeTable("stainPresets", "StainPreset", "The textbook stains, for the option `known`.", spectrum.StainPresets()),
		writeTable("kinds", "KindTraits", "Every kind of data.", kind.Table))
}

const generatedHeader = "// Generated from the Go source by build/types.go.\n"

// writeTable writes a Go table as a module that exports it under name.
func writeTable(name, rowType, comment string, rows any) error {
	table, err := json.MarshalIndent(rows, "", "  ")
	if err != nil {
		return err
	}
	module := fmt.Sprintf("%simport type { %s } from './types.ts';\n\n/** %s */\nexport const %s: readonly %[2]s[] = %[5]s;\n",
		generatedHeader, rowType, comment, name, strings.ReplaceAll(string(table), `"options": null`, `"options": []`))
	return writeFile(generatedDir+"/"+name+".ts", []byte(module))
}

type goType struct {
	pkg  string
	spec *ast.TypeSpec
	doc  *ast.CommentGroup
}

type translator struct {
	// types and values (a string type's constants) are keyed by "package.Name".
	types  map[string]goType
	values map[string][]string
	// written maps a TypeScript name to the key that took it.
	written map[string]string
	out     strings.Builder
	err     error
}

func (t *translator) collect(file *ast.File) {
	pkg := file.Name.Name
	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				if spec.Name.IsExported() {
					t.types[pkg+"."+spec.Name.Name] = goType{pkg, spec, cmp.Or(spec.Doc, group.Doc)}
				}
			case *ast.ValueSpec:
				if name, ok := spec.Type.(*ast.Ident); ok && len(spec.Values) == 1 {
					if literal, ok := spec.Values[0].(*ast.BasicLit); ok && literal.Kind == token.STRING {
						t.values[pkg+"."+name.Name] = append(t.values[pkg+"."+name.Name], literal.Value)
					}
				}
			}
		}
	}
}

func tagOf(field *ast.Field, key string) string {
	if field.Tag == nil {
		return ""
	}
	return reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get(key)
}

func isSerialised(field *ast.Field) bool {
	return tagOf(field, "json") != "" && tagOf(field, "json") != "-"
}

func docComment(doc *ast.CommentGroup, indent string) string {
	if text := strings.Join(strings.Fields(doc.Text()), " "); text != "" {
		return indent + "/** " + text + " */\n"
	}
	return ""
}

// declare writes a named type once, and returns its TypeScript name.
func (t *translator) declare(key string) string {
	g, ok := t.types[key]
	if !ok {
		t.err = fmt.Errorf("the type %s has no TypeScript equivalent", key)
		return "never"
	}
	if g.spec.Assign.IsValid() {
		return t.translate(g.pkg, g.spec.Type)
	}
	name := g.spec.Name.Name
	if g.doc != nil {
		if renamed, ok := strings.CutPrefix(g.doc.List[len(g.doc.List)-1].Text, "//ts:name "); ok {
			name = renamed
		}
	}
	if owner, taken := t.written[name]; taken {
		if owner != key {
			t.err = fmt.Errorf("%s and %s are both %s in TypeScript; rename one with //ts:name", owner, key, name)
		}
		return name
	}
	t.written[name] = key
	body := strings.Join(t.values[key], " | ")
	if body == "" {
		body = t.translate(g.pkg, g.spec.Type)
	}
	fmt.Fprintf(&t.out, "\n%sexport type %s = %s;\n", docComment(g.doc, ""), name, body)
	return name
}

func (t *translator) translate(pkg string, expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.Ident:
		if e.IsExported() {
			return t.declare(pkg + "." + e.Name)
		}
		return cmp.Or(map[string]string{"string": "string", "bool": "boolean", "any": "unknown"}[e.Name], "number")
	case *ast.SelectorExpr:
		return t.declare(fmt.Sprint(e.X) + "." + e.Sel.Name)
	case *ast.StarExpr:
		return t.translate(pkg, e.X)
	case *ast.MapType:
		return "Record<string, " + t.translate(pkg, e.Value) + ">"
	case *ast.ArrayType:
		element := t.translate(pkg, e.Elt)
		if length, ok := e.Len.(*ast.BasicLit); ok {
			count, _ := strconv.Atoi(length.Value)
			return "[" + strings.Join(slices.Repeat([]string{element}, count), ", ") + "]"
		}
		if strings.Contains(element, " & ") {
			element = "(" + element + ")"
		}
		return element + "[]"
	case *ast.StructType:
		var members []string
		for _, kind := range strings.Fields(tagOf(e.Fields.List[0], "union")) {
			members = append(members, t.object(pkg, e, kind))
		}
		if members == nil {
			return t.object(pkg, e, "")
		}
		return strings.Join(members, " | ")
	}
	t.err = fmt.Errorf("a type in package %s has no TypeScript equivalent: %T", pkg, expression)
	return "never"
}

func (t *translator) fieldType(pkg string, field *ast.Field) string {
	if key := tagOf(field, "ts"); key != "" {
		return t.declare(key)
	}
	return t.translate(pkg, field.Type)
}

// object translates a struct, or the member of a tagged union that kind names.
func (t *translator) object(pkg string, s *ast.StructType, kind string) string {
	embedded, fields := "", ""
	for _, field := range s.Fields.List {
		name, flags, _ := strings.Cut(tagOf(field, "json"), ",")
		switch {
		case field.Names == nil && name == "":
			embedded += t.translate(pkg, field.Type) + " & "
		case tagOf(field, "union") != "":
			fields += fmt.Sprintf("  %s: %q;\n", name, kind)
		case isSerialised(field) && (kind == "" || slices.Contains(strings.Fields(tagOf(field, "for")), kind)):
			if flags == "omitzero" || (flags == "omitempty" && kind == "") {
				name += "?"
			}
			fields += fmt.Sprintf("%s  %s: %s;\n", docComment(field.Doc, "  "), name, t.fieldType(pkg, field))
		}
	}
	return embedded + "{\n" + fields + "}"
}
