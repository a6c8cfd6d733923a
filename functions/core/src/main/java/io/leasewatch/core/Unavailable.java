package io.leasewatch.core;

/**
 * An outside system gave no usable answer. A write that ends this way may still have happened.
 *
 * <p>The message is safe to show. There is no cause, since a library's own message can quote a request.
 */
public class Unavailable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Unavailable(String message) {
        super(message);
    }

    public String why() {
        return String.valueOf(getMessage());
    }
}
