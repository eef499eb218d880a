/**
 * The file that the CLI runs from a Linux zip: a static program of under a kilobyte, which puts the provider in its place.
 *
 * - Where `/etc/ld.so.cache` exists, the system has glibc, and the provider runs as any program does. The loader's own path
 *   would prove nothing, since Alpine's gcompat and NixOS keep stand-ins there.
 * - Elsewhere, or if that fails, the zip's own loader runs it. The library path is an argument, so no child inherits it.
 *
 * A shell script could do the same. But some images have no shell, and dash drops each variable with a `-` or `.` in its name.
 * The code is written out so that packaging needs no assembler. A test assembles each listing and compares the bytes.
 */
import type { Platform } from "./Glibc.ts"

const amd64 = `
start:
  58              pop rax                   // argc
  4989e4          mov r12, rsp              // argv
  488d5cc408      lea rbx, [rsp+rax*8+8]    // envp
  4883ec20        sub rsp, 32               // room for three more arguments
  488d2d4c010000  lea rbp, [rip+program]
  e885000000      call beside
  4989fd          mov r13, rdi
  488d3d1d010000  lea rdi, [rip+cache]
  31f6            xor esi, esi
  b815000000      mov eax, 21
  0f05            syscall                   // access(cache, F_OK)
  85c0            test eax, eax
  7510            jnz carried
  4c89ef          mov rdi, r13
  4c89e6          mov rsi, r12
  4889da          mov rdx, rbx
  b83b000000      mov eax, 59
  0f05            syscall                   // execve(program, argv, envp)
carried:
  488d2d39010000  lea rbp, [rip+loader]
  e852000000      call beside
  4d892c24        mov [r12], r13
  488d0569010000  lea rax, [rip+origin]
  49894424f8      mov [r12-8], rax
  488d053d010000  lea rax, [rip+option]
  49894424f0      mov [r12-16], rax
  498d7424e8      lea rsi, [r12-24]
  48893e          mov [rsi], rdi
  4889da          mov rdx, rbx
  b83b000000      mov eax, 59
  0f05            syscall                   // execve(loader, [loader, option, origin, program, argv[1]...], envp)
fail:
  bf02000000      mov edi, 2
  488d355a010000  lea rsi, [rip+message]
  ba63000000      mov edx, 99                 // the message's length
  b801000000      mov eax, 1
  0f05            syscall                   // write(stderr, message)
  bf7f000000      mov edi, 127
  b83c000000      mov eax, 60
  0f05            syscall                   // exit(127)
beside:                                     // rdi = this file's folder, then the name at rbp
  4158            pop r8
  4881ec00200000  sub rsp, 8192
  488d3d72000000  lea rdi, [rip+self]
  4889e6          mov rsi, rsp
  ba00100000      mov edx, 4096
  b859000000      mov eax, 89
  0f05            syscall                   // readlink(self, rsp, 4096)
  488d3c04        lea rdi, [rsp+rax]
  85c0            test eax, eax
  7f11            jg back
  4889e7          mov rdi, rsp              // with no /proc, copy argv[0]
  498b3424        mov rsi, [r12]
copy:
  ac              lodsb
  aa              stosb
  ffca            dec edx
  74a8            jz fail
  84c0            test al, al
  75f6            jnz copy
back:
  48ffcf          dec rdi
  4839e7          cmp rdi, rsp
  749c            je fail
  807fff2f        cmp byte ptr [rdi-1], 47  // a slash
  75f2            jne back
  4889ee          mov rsi, rbp
  b920000000      mov ecx, 32
  f3a4            rep movsb
  4889e7          mov rdi, rsp
  41ffe0          jmp r8`

const arm64 = `
start:
  e00340f9  ldr x0, [sp]              // argc
  f3230091  add x19, sp, 8            // argv
  740e008b  add x20, x19, x0, lsl 3
  94220091  add x20, x20, 8           // envp
  ff8300d1  sub sp, sp, 32            // room for three more arguments
  760a0010  adr x22, program
  20000094  bl beside
  f5030091  mov x21, sp
  600c8092  mov x0, -100
  e1080010  adr x1, cache
  020080d2  mov x2, 0
  080680d2  mov x8, 48
  010000d4  svc 0                     // faccessat(AT_FDCWD, cache, F_OK)
  c00000b5  cbnz x0, carried
  e00315aa  mov x0, x21
  e10313aa  mov x1, x19
  e20314aa  mov x2, x20
  a81b80d2  mov x8, 221
  010000d4  svc 0                     // execve(program, argv, envp)
carried:
  b6090010  adr x22, loader
  12000094  bl beside
  e0030091  mov x0, sp
  430a0010  adr x3, option
  240b0010  adr x4, origin
  616200d1  sub x1, x19, 24
  200c00a9  stp x0, x3, [x1]
  245401a9  stp x4, x21, [x1, 16]
  e20314aa  mov x2, x20
  a81b80d2  mov x8, 221
  010000d4  svc 0                     // execve(loader, [loader, option, origin, program, argv[1]...], envp)
fail:
  400080d2  mov x0, 2
  210b0010  adr x1, message
  620c80d2  mov x2, 99                  // the message's length
  080880d2  mov x8, 64
  010000d4  svc 0                     // write(stderr, message)
  e00f80d2  mov x0, 127
  a80b80d2  mov x8, 93
  010000d4  svc 0                     // exit(127)
beside:                               // sp = this file's folder, then the name at x22
  ff0b40d1  sub sp, sp, 8192
  600c8092  mov x0, -100
  01040010  adr x1, self
  e2030091  mov x2, sp
  030082d2  mov x3, 4096
  c80980d2  mov x8, 78
  010000d4  svc 0                     // readlinkat(AT_FDCWD, self, sp, 4096)
  0001f8b6  tbz x0, 63, back
  000080d2  mov x0, 0                 // with no /proc, copy argv[0]
  640240f9  ldr x4, [x19]
copy:
  81686038  ldrb w1, [x4, x0]
  e16b2038  strb w1, [sp, x0]
  00040091  add x0, x0, 1
  60fd6737  tbnz x0, 12, fail
  81ffff35  cbnz w1, copy
back:
  000400f1  subs x0, x0, 1
  04fdff54  b.mi fail
  e16b6038  ldrb w1, [sp, x0]
  3fbc0071  cmp w1, 47                // a slash
  81ffff54  b.ne back
  e063208b  add x0, sp, x0
  c00640ad  ldp q0, q1, [x22]
  0010803c  stur q0, [x0, 1]
  0110813c  stur q1, [x0, 17]
  c0035fd6  ret`

/** Each platform's code, and its number in an ELF header. */
export const machines: Readonly<Record<Platform, { readonly listing: string; readonly number: number }>> = {
  linux_amd64: { listing: amd64, number: 62 },
  linux_arm64: { listing: arm64, number: 183 }
}

/** The texts that follow the code, in the order of their labels. */
export const labels = ["self", "cache", "program", "loader", "option", "origin", "message"] as const

/** Where a label's text starts, from the start of the code. */
export const offsetOf = (label: (typeof labels)[number]): number => 0x120 + 32 * labels.indexOf(label)

export const codeOf = (listing: string): Buffer =>
  Buffer.from(Array.from(listing.matchAll(/^ +([\da-f]+) /gm), ([, bytes]) => bytes).join(""), "hex")

const [address, headersSize] = [0x400000, 64 + 2 * 56]

/** Little-endian numbers, each after its width in bytes. */
const fields = (...all: ReadonlyArray<readonly [width: number, value: number]>): Buffer =>
  Buffer.concat(
    all.map(([width, value]) => {
      const field = Buffer.alloc(8)
      field.writeUInt32LE(value)
      return field.subarray(0, width)
    })
  )

/** `program` and `loader` are the names of files in the same folder, of at most 31 bytes. */
export const make = (platform: Platform, program: string, loader: string): Buffer => {
  const { listing, number } = machines[platform]
  const texts = {
    self: "/proc/self/exe",
    cache: "/etc/ld.so.cache",
    program,
    loader,
    option: "--library-path",
    // The loader expands this after it splits the path, so the folder's name may have a colon, as a registry's port gives it.
    origin: "$ORIGIN",
    message: "Cannot start the provider. It needs the other files of its zip in the same folder, and executable.\n"
  }
  const body = Buffer.alloc(offsetOf("message") + texts.message.length)
  codeOf(listing).copy(body)
  for (const label of labels) body.write(texts[label], offsetOf(label))
  const size = headersSize + body.length
  return Buffer.concat([
    // 64 bits, little-endian. Then: an executable, its entry, and two program headers.
    Buffer.from("\x7fELF\x02\x01\x01".padEnd(16, "\0")),
    fields([2, 2], [2, number], [4, 1], [8, address + headersSize], [8, 64], [8, 0], [4, 0]),
    fields([2, 64], [2, 56], [2, 2], [6, 0]),
    // PT_LOAD: the whole file, to read and run.
    fields([4, 1], [4, 5], [8, 0], [8, address], [8, address], [8, size], [8, size], [8, 0x10000]),
    // PT_GNU_STACK: a stack that cannot be run.
    fields([4, 0x6474e551], [4, 6], [8, 0], [8, 0], [8, 0], [8, 0], [8, 0], [8, 16]),
    body
  ])
}
