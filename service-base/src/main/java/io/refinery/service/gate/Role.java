package io.refinery.service.gate;

import java.util.Locale;

/** Each role may do all that those before it may. */
public enum Role {
  VIEWER,
  EDITOR,
  ADMIN;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
