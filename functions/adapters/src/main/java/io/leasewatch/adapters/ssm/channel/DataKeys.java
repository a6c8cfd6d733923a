package io.leasewatch.adapters.ssm.channel;

import software.amazon.awssdk.core.SdkBytes;

/** Makes a session's key, when its cluster asks for KMS encryption. */
@FunctionalInterface
public interface DataKeys {
    /** One AES-256 key for each direction. */
    int BYTES = 64;

    /** The challenge belongs in the encryption context. It is empty when the agent is too old to set one. */
    Key generate(String keyId, String challenge);

    /** A key, and the same key as only KMS can read it. */
    record Key(SdkBytes plain, SdkBytes wrapped) {
        @Override
        public String toString() {
            return "Key[redacted]";
        }
    }
}
