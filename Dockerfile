ARG GO_IMAGE=golang:1.26
ARG BASE_IMAGE=scratch

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# The time zones are compiled in.
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /out/payrecon .
RUN mkdir -p /out/folders/tmp /out/folders/srv/payrecon/reports \
 && chmod 1777 /out/folders/tmp \
 && echo 'payrecon:x:65532:65532::/srv/payrecon:/sbin/nologin' > /out/passwd

FROM ${BASE_IMAGE}
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/passwd /etc/
COPY --from=build --chown=65532:65532 /out/folders/ /
COPY --from=build /out/payrecon /usr/local/bin/
# A private database would vanish with the container, and with it the record of what was paid.
ENV PAYRECON_EXTERNAL_DATABASE_ONLY=1
USER 65532:65532
WORKDIR /srv/payrecon
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/payrecon"]
CMD ["serve"]
