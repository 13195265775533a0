package xlsx

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestEachWayToStoreACell(t *testing.T) {
	sheets, err := Open(fstest.MapFS{
		workbookPath: {Data: []byte(`<workbook><sheets><sheet name="S" id="a"/></sheets></workbook>`)},
		"xl/_rels/workbook.xml.rels": {Data: []byte(`<Relationships><Relationship Id="a" Target="s.xml"/>
			<Relationship Id="b" Type="x/sharedStrings" Target="t.xml"/></Relationships>`)},
		"xl/t.xml": {Data: []byte(`<sst><si><t>one</t></si><si><r><t>t</t></r><r><t>wo</t></r><rPh><t>sound</t></rPh></si></sst>`)},
		"xl/s.xml": {Data: []byte(`<x:worksheet xmlns:x="urn:x"><x:sheetData><x:row r="1"><x:c/></x:row><x:row r="4" hidden="1">
			<x:c t="s"><x:v>0</x:v></x:c><x:c t="s"><x:v>1</x:v></x:c><x:c t="inlineStr"><x:is><x:t>_x0041_</x:t></x:is></x:c>
			<x:c t="str"><x:f>""</x:f><x:v/></x:c><x:c><x:f/></x:c><x:c r="G4"><x:f>1+1</x:f><x:v>2</x:v></x:c></x:row></x:sheetData></x:worksheet>`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	want := []Cell{{Text: "one"}, {Text: "two"}, {Text: "A"}, {}, {Text: "#ERROR", Kind: Error}, {}, {Text: "2", Kind: Number}}
	err = sheets[0].Read(func(rows *Rows) error {
		row, err := rows.Next()
		if row.Line != 4 || !row.Hidden || !slices.Equal(row.Cells, want) {
			t.Errorf("read %+v", row)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
