package io.refinery.service.catalog;

/** Whom the current thread works for, so that the controller learns who asked. */
public final class RequestAuthor {
  public static final String HEADER = "refinery.author";

  /** The author of what the server does by itself. */
  public static final String SERVER = "refinery";

  private static final ThreadLocal<RequestAuthor> CURRENT = new ThreadLocal<>();

  private final String name;
  private boolean signed;

  private RequestAuthor(String name) {
    this.name = name;
  }

  public static void begin(String name) {
    CURRENT.set(new RequestAuthor(name));
  }

  /** Says whether the controller was asked anything meanwhile, which it then records itself. */
  public static boolean end() {
    RequestAuthor author = CURRENT.get();
    CURRENT.remove();
    return author != null && author.signed;
  }

  static String sign() {
    RequestAuthor author = CURRENT.get();
    if (author == null) {
      return SERVER;
    }
    author.signed = true;
    return author.name;
  }
}
