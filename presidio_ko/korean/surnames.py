"""Korean surnames in Hangul, in Hanja and in Latin letters."""

from presidio_ko.korean.alternatives import any_of, listed

#: Surnames of two syllables.
COMPOUND_SURNAMES = listed("남궁 황보 제갈 선우 독고 사공 서문")
_ONE_SYLLABLE = (
    "김이박정최조강윤장임신유한오서전권황안송홍양고문손배백허노남심하주구곽성차우진민류나지엄변채원방천"
    "공현함여염석추도소설선마길연위표명기반라왕금옥육인맹제모탁국어경은편용예봉사부가복태목형피두감호음"
    "빈동온시범좌팽승간상갈단견당계리림옹"
)

#: A pattern for a surname of two syllables.
COMPOUND_SURNAME = any_of(COMPOUND_SURNAMES)
#: A pattern for any surname in Hangul.
SURNAME = f"(?:{COMPOUND_SURNAME}|[{_ONE_SYLLABLE}])"

#: The first character of the common surnames in Hanja.
HANJA_SURNAMES = (
    "金李朴崔鄭丁姜康趙曺尹張林任韓吳徐申辛權黃安宋柳劉兪全田洪高文梁楊孫裵白許南沈盧河郭成車朱禹具閔陳池"
    "嚴蔡元千方孔玄咸卞廉呂秋都蘇石宣薛馬吉延魏表明奇潘羅王琴玉陸印孟諸卓皇鮮"
)

#: The usual romanizations of the common surnames, in lower case.
ROMANIZED_SURNAMES = frozenset(
    listed(
        """kim lee yi park choi jung jeong chung kang cho jo yoon yun jang lim im han oh seo shin
        kwon hwang ahn ryu yoo jeon hong ko yang bae baek heo nam noh kwak koo sung cha woo byun
        chae shim sohn moon song"""
    )
)
