package web

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"payrecon/recon"
)

const (
	// maxAttachedBytes bounds the file of any form but the upload.
	maxAttachedBytes = recon.MaxEvidenceBytes
	maxFilesInForm   = 4
)

var errUnreadableForm = problem{http.StatusBadRequest, fmt.Sprintf("the address or the form cannot be read, or is over %d MiB", maxFormBytes>>20)}

// postedFile is a file that came with a form. It lasts as long as the request.
type postedFile struct {
	Name   string
	Size   int64
	SHA256 [sha256.Size]byte
	// spool is nil for a stranger's file, which is not kept.
	spool *os.File
}

// Open reads the file from its start.
func (f *postedFile) Open() io.Reader { return io.NewSectionReader(f.spool, 0, f.Size) }

// attached is the file that was chosen in a field, or nil.
func (v *visit) attached(field string) (*postedFile, error) {
	file := v.files[field]
	if file != nil && file.Size > v.maxFileBytes() {
		return nil, v.fileTooLarge()
	}
	return file, nil
}

func (v *visit) maxFileBytes() int64 {
	if v.r.Pattern == uploadRoute {
		return v.config.maxUploadBytes
	}
	return maxAttachedBytes
}

func (v *visit) fileTooLarge() error {
	remedy := "attach a smaller one"
	if v.r.Pattern == uploadRoute {
		remedy = "split it, or have it loaded from the command line"
	}
	return problem{http.StatusRequestEntityTooLarge, fmt.Sprintf("the file is over the limit of %d MiB: %s", v.maxFileBytes()>>20, remedy)}
}

// readForm reads the address and the body. Call [visit.removeFiles] afterwards.
func (v *visit) readForm() error {
	body := v.r.Body
	v.r.Body = http.MaxBytesReader(v.w, body, maxFormBytes)
	if v.r.ParseForm() != nil {
		return errUnreadableForm
	}
	// An attachment that is too large is still read past, for the text that follows it.
	most := max(v.config.maxUploadBytes, maxAttachedBytes) + maxFormBytes
	v.r.Body = http.MaxBytesReader(v.w, body, most)
	parts, notMultipart := v.r.MultipartReader()
	if notMultipart != nil || v.r.Method != http.MethodPost {
		return nil //nolint:nilerr // ParseForm has read all there is
	}
	if v.r.ContentLength > most {
		return v.fileTooLarge()
	}
	if v.session != nil {
		v.allowTime()
	}
	err := v.readParts(parts)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return v.fileTooLarge()
	}
	if _, ours := errors.AsType[*os.PathError](err); err == nil || ours || problemOf(err) != nil {
		return err
	}
	return refusef("the upload did not arrive whole: try again")
}

func (v *visit) readParts(parts *multipart.Reader) error {
	v.files, v.r.PostForm = map[string]*postedFile{}, url.Values{}
	for room := int64(maxFormBytes); room >= 0; {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped one means that the body was cut short
			return nil
		} else if err != nil {
			return err
		}
		name := part.FormName()
		if part.FileName() != "" {
			if err := v.readFile(name, part); err != nil {
				return err
			}
			continue
		}
		value, err := io.ReadAll(io.LimitReader(part, room+1))
		if err != nil {
			return err
		}
		room -= int64(len(name) + len(value) + 1)
		v.r.PostForm.Add(name, string(value))
	}
	return errUnreadableForm
}

func (v *visit) readFile(field string, part *multipart.Part) (err error) {
	if v.files[field] != nil || len(v.files) == maxFilesInForm {
		return refusef("choose one file at a time")
	}
	file := &postedFile{Name: fmt.Sprintf("%.255s", oneLine(part.FileName()))}
	v.files[field] = file
	sum, to := sha256.New(), io.Discard
	if v.session != nil {
		if file.spool, err = os.CreateTemp("", "payrecon-form-"); err != nil {
			return err
		}
		to = file.spool
	}
	if file.Size, err = io.Copy(io.MultiWriter(to, sum), io.LimitReader(part, v.maxFileBytes()+1)); err != nil {
		return err
	}
	sum.Sum(file.SHA256[:0])
	_, err = io.Copy(io.Discard, part)
	return err
}

func (v *visit) removeFiles() {
	for _, file := range v.files {
		if file.spool != nil {
			_, _ = file.spool.Close(), os.Remove(file.spool.Name()) // what stays is the system's to clear
		}
	}
}
