package io.leasewatch.adapters.ssm.channel;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES-GCM with the nonce in front. The first half of the data key is for what we read, the second for what we send. */
final class SessionCipher {
    private static final String AES_GCM = "AES/GCM/NoPadding";
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    private final SecureRandom random = new SecureRandom();
    private final SecretKeySpec inbound;
    private final SecretKeySpec outbound;

    SessionCipher(byte[] dataKey) {
        int half = DataKeys.BYTES / 2;
        this.inbound = new SecretKeySpec(dataKey, 0, half, "AES");
        this.outbound = new SecretKeySpec(dataKey, half, half, "AES");
    }

    byte[] encrypt(byte[] plain) throws ChannelException {
        byte[] nonce = new byte[NONCE_BYTES];
        random.nextBytes(nonce);
        try {
            Cipher cipher = Cipher.getInstance(AES_GCM);
            cipher.init(Cipher.ENCRYPT_MODE, outbound, new GCMParameterSpec(TAG_BITS, nonce));
            byte[] sealed = cipher.doFinal(plain);
            return ByteBuffer.allocate(NONCE_BYTES + sealed.length)
                    .put(nonce)
                    .put(sealed)
                    .array();
        } catch (GeneralSecurityException failure) {
            throw ChannelException.broken("the session's key could not be used");
        }
    }

    byte[] decrypt(byte[] sealed) throws ChannelException {
        if (sealed.length < NONCE_BYTES + TAG_BITS / Byte.SIZE) {
            throw ChannelException.broken("the session's output is not encrypted as agreed");
        }
        try {
            Cipher cipher = Cipher.getInstance(AES_GCM);
            cipher.init(Cipher.DECRYPT_MODE, inbound, new GCMParameterSpec(TAG_BITS, sealed, 0, NONCE_BYTES));
            return cipher.doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES);
        } catch (GeneralSecurityException failure) {
            throw ChannelException.broken("the session's output could not be decrypted");
        }
    }
}
