# Not run. An image with clrscope, made from the archive that scripts/package leaves in build/packages.
# That tool is static, and has the agents for both glibc and musl, so the service's image can have either.
FROM alpine:3.22

ARG VERSION=0.1.0
ADD clrscope-${VERSION}-linux-musl-x64.tar.gz /opt/
RUN apk add --no-cache ca-certificates \
    && ln -s /opt/clrscope-${VERSION}-linux-musl-x64/bin/clrscope /usr/local/bin/clrscope

# The user "app" of the .NET images. It must be the service's.
USER 1654:1654
ENTRYPOINT ["clrscope"]
