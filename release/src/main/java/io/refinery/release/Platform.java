package io.refinery.release;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** What an archive is for, which decides the native libraries that stay in its jars. */
enum Platform {
  LINUX_X86_64("linux-x86_64"),
  LINUX_AARCH64("linux-aarch64"),
  /** With Intel's processors and Apple's. */
  MACOS("macos");

  /** How much of a library's start tells its platform. */
  static final int HEADER_BYTES = 20;

  private static final int ELF = 0x7f454c46;
  private static final int MACH_O_64 = 0xcffaedfe;
  private static final int MACH_O_UNIVERSAL = 0xcafebabe;
  private static final int ELF_MACHINE_AT = 18;
  private static final short ELF_X86_64 = 0x3e00;
  private static final short ELF_AARCH64 = (short) 0xb700;

  private final String label;

  Platform(String label) {
    this.label = label;
  }

  static Platform labelled(String label) {
    return Arrays.stream(values())
        .filter(platform -> platform.label.equals(label))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no platform "
                        + label
                        + "; choose from "
                        + Arrays.toString(values())));
  }

  /** Goes by the library's header, as each project has its own way of naming them. */
  boolean canLoad(byte[] header) {
    if (header.length < HEADER_BYTES) {
      return false;
    }
    ByteBuffer bytes = ByteBuffer.wrap(header);
    int magic = bytes.getInt(0);
    return switch (this) {
      case LINUX_X86_64 -> magic == ELF && bytes.getShort(ELF_MACHINE_AT) == ELF_X86_64;
      case LINUX_AARCH64 -> magic == ELF && bytes.getShort(ELF_MACHINE_AT) == ELF_AARCH64;
      case MACOS -> magic == MACH_O_64 || magic == MACH_O_UNIVERSAL;
    };
  }

  @Override
  public String toString() {
    return label;
  }
}
