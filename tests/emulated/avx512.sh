#!/usr/bin/env bash
# Runs the kernel suites on AVX-512 instructions, in the Bochs emulator, for machines that lack them.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/common.sh

install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}" bochs bochs-term bochsbios vgabios \
    busybox cpio genisoimage isolinux syslinux-common
build build -Dtests=enabled
programs=$PWD/build/tests
suites=("${KERNEL_SUITES[@]}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p disc root/tmp root/bin

# The guest is Debian's kernel, unpacked but not installed, and a root of the suites alone.
kernel=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image/ { print $2 }')
apt-get -qq download "$kernel" 2> /dev/null
dpkg-deb --fsys-tarfile ./*.deb | tar -xO --wildcards './boot/vmlinuz-*' > disc/linux
cp "$(command -v busybox)" "${suites[@]/#/$programs/}" root/bin
ldd root/bin/* | grep -oP '\s\K/\S+' | sort -u | xargs cp -L --parents -t root
cat > root/init << END
#!/bin/busybox sh
export GRN_CPU=avx512
/bin/${suites[0]} $(printf '&& /bin/%s ' "${suites[@]:1}") && echo "avx512 passed"
/bin/busybox sleep 1
/bin/busybox poweroff -f
END
chmod +x root/init
(cd root && find . | cpio --quiet -o -H newc) > disc/root
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 disc
# Bochs 2.7 reports a wrong size for compacted register state, and Linux would then turn AVX off.
echo 'default linux initrd=root console=ttyS0 quiet mitigations=off clearcpuid=xsaves,xsavec' > disc/isolinux.cfg
genisoimage -quiet -o disc.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table disc

cat > bochsrc << END
megs: 512
cpu: model=corei7_skylake_x, ips=200000000
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=console.log
display_library: term
speaker: enabled=0
sound: driver=dummy
log: bochs.log
panic: action=fatal
END
echo continue > commands
TERM=xterm timeout 900 bochs -q -f bochsrc -rc commands < /dev/null > screen.log 2>&1 || true
tail -n 30 console.log || tail screen.log bochs.log
grep -q 'avx512 passed' console.log
