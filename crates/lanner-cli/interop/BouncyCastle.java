import java.io.FileReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfoBuilder;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.bouncycastle.pqc.jcajce.provider.BouncyCastlePQCProvider;
import org.bouncycastle.pqc.jcajce.spec.FalconParameterSpec;

/**
 * Bouncy Castle's half of the exchange, in the current directory: it verifies Lanner's signature,
 * signs with Lanner's encrypted key, and makes a key and a signature of its own.
 */
public class BouncyCastle {
    static final char[] PASSWORD = System.getenv("LANNER_PASSWORD").toCharArray();

    public static void main(String[] arguments) throws Exception {
        Security.addProvider(new BouncyCastleProvider());
        Security.addProvider(new BouncyCastlePQCProvider());
        KeyFactory factory = KeyFactory.getInstance("Falcon", "BCPQC");

        SubjectPublicKeyInfo info = (SubjectPublicKeyInfo) readPem("lanner.pub");
        PublicKey lanner = factory.generatePublic(new X509EncodedKeySpec(info.getEncoded()));
        if (!verifies(lanner, "message") || verifies(lanner, "other")) {
            throw new AssertionError("wrong verdict on Lanner's signature");
        }
        PrivateKeyInfo decrypted = ((PKCS8EncryptedPrivateKeyInfo) readPem("lanner.key"))
                .decryptPrivateKeyInfo(
                        new JcePKCSPBEInputDecryptorProviderBuilder().setProvider("BC").build(PASSWORD));
        sign(factory.generatePrivate(new PKCS8EncodedKeySpec(decrypted.getEncoded())), "borrowed.sig");

        KeyPairGenerator generator = KeyPairGenerator.getInstance("Falcon", "BCPQC");
        generator.initialize(FalconParameterSpec.fromName(arguments[0]));
        KeyPair own = generator.generateKeyPair();
        sign(own.getPrivate(), "peer.sig");
        Files.write(Path.of("peer.pub"), own.getPublic().getEncoded());
        var encryptor = new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_256_CBC)
                .setProvider("BC").setPassword(PASSWORD).build();
        var builder = new PKCS8EncryptedPrivateKeyInfoBuilder(own.getPrivate().getEncoded());
        Files.write(Path.of("peer.key"), builder.build(encryptor).getEncoded());
    }

    static Object readPem(String file) throws Exception {
        try (PEMParser parser = new PEMParser(new FileReader(file))) {
            return parser.readObject();
        }
    }

    static boolean verifies(PublicKey key, String file) throws Exception {
        Signature verifier = Signature.getInstance("Falcon", "BCPQC");
        verifier.initVerify(key);
        verifier.update(Files.readAllBytes(Path.of(file)));
        return verifier.verify(Files.readAllBytes(Path.of("message.sig")));
    }

    static void sign(PrivateKey key, String output) throws Exception {
        Signature signer = Signature.getInstance("Falcon", "BCPQC");
        signer.initSign(key);
        signer.update(Files.readAllBytes(Path.of("message")));
        Files.write(Path.of(output), signer.sign());
    }
}
