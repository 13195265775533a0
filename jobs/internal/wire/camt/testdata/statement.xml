<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02">
 <BkToCstmrStmt>
  <GrpHdr><MsgId>M1</MsgId><CreDtTm>2026-10-06T05:30:00</CreDtTm></GrpHdr>
  <Stmt><Id>S1</Id><CreDtTm>2026-10-06T05:30:00</CreDtTm>
   <Acct><Id><Othr><Id>44001122</Id></Othr></Id><Ccy>USD</Ccy><Ownr><Nm>Café Bank</Nm><Id><OrgId><Othr><Id>OWNER</Id></Othr></OrgId></Id></Ownr></Acct>
   <Bal><Tp><CdOrPrtry><Cd>PRCD</Cd></CdOrPrtry></Tp><Amt Ccy="USD">100.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-10-04</Dt></Dt></Bal>
   <Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp><Amt Ccy="USD">174.5</Amt><CdtDbtInd>DBIT</CdtDbtInd><Dt><Dt>2026-10-05</Dt></Dt></Bal>
   <Bal><Tp><CdOrPrtry><Cd>CLAV</Cd></CdOrPrtry></Tp><Amt Ccy="USD">9</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2026-10-05</Dt></Dt></Bal>
   <TxsSummry><TtlNtries><NbOfNtries>3</NbOfNtries><Sum>625.50</Sum><TtlNetNtryAmt>274.50</TtlNetNtryAmt><CdtDbtInd>DBIT</CdtDbtInd></TtlNtries>
    <TtlCdtNtries><NbOfNtries>2</NbOfNtries><Sum>175.50</Sum></TtlCdtNtries><TtlDbtNtries><NbOfNtries>1</NbOfNtries><Sum>450</Sum></TtlDbtNtries></TxsSummry>
   <Ntry><Amt Ccy="USD">450.00</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><DtTm>2026-10-05T23:10:00-04:00</DtTm></BookgDt><AcctSvcrRef>B1</AcctSvcrRef>
    <BkTxCd><Domn><Cd>PMNT</Cd><Fmly><Cd>IRCT</Cd><SubFmlyCd>DMCT</SubFmlyCd></Fmly></Domn><Prtry><Cd>RTP Out</Cd></Prtry></BkTxCd>
    <NtryDtls><TxDtls><Refs><InstrId>I1</InstrId><EndToEndId>E1</EndToEndId></Refs><AmtDtls><TxAmt><Amt Ccy="EUR">400</Amt></TxAmt></AmtDtls>
     <RmtInf><Ustrd>Café 7</Ustrd></RmtInf><AddtlTxInf>Clearing
       Ref: 20261005123456780T1BXYZ100000000006</AddtlTxInf></TxDtls></NtryDtls></Ntry>
   <Ntry><Amt Ccy="USD">50</Amt><CdtDbtInd>CRDT</CdtDbtInd><RvslInd>true</RvslInd><Sts>BOOK</Sts><BookgDt><Dt>2026-10-05</Dt></BookgDt><BkTxCd/>
    <NtryDtls><TxDtls><Refs><MsgId>M2</MsgId></Refs><BkTxCd><Prtry><Cd>RTP Back</Cd></Prtry></BkTxCd></TxDtls></NtryDtls></Ntry>
   <Ntry><Amt Ccy="USD">125.50</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2026-10-05</Dt></BookgDt><AcctSvcrRef>B3</AcctSvcrRef>
    <NtryDtls><TxDtls><Refs><EndToEndId>E3</EndToEndId></Refs></TxDtls><TxDtls><Refs><EndToEndId>E4</EndToEndId></Refs></TxDtls></NtryDtls><AddtlNtryInf>Batch</AddtlNtryInf></Ntry>
   <Ntry><Amt Ccy="USD">7.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>PDNG</Sts></Ntry>
  </Stmt>
 </BkToCstmrStmt>
</Document>
